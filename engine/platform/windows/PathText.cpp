// The library of g++ 12 gives a path's text as UTF-8, but takes it in the C locale, which garbles every letter beyond
// ASCII. The linker sends that library's conversion here. Later ones take UTF-8 themselves.

#include "engine/platform/windows/Win32.h"

#include <algorithm>
#include <locale>

namespace umatscope {

using Conversion = std::codecvt_base::result;

/// Stands in for codecvt<wchar_t, char>::do_in.
Conversion decodePathText(const void* facet, int& state, const char* first, const char* end, const char*& next,
                          wchar_t* out, const wchar_t* outEnd,
                          wchar_t*& outNext) asm("__wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_");

Conversion decodePathText(const void* /*facet*/, int& /*state*/, const char* first, const char* end, const char*& next,
                          wchar_t* out, const wchar_t* outEnd, wchar_t*& outNext) {
    const std::wstring text = wide({first, end});
    const bool fits = std::ssize(text) <= outEnd - out;
    next = fits ? end : first;
    outNext = fits ? std::ranges::copy(text, out).out : out;
    return fits ? std::codecvt_base::ok : std::codecvt_base::partial;
}

} // namespace umatscope
