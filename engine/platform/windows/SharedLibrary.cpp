#include "engine/platform/SharedLibrary.h"

#include "engine/platform/Error.h"
#include "engine/platform/windows/Win32.h"

namespace umatscope {

SharedLibrary::SharedLibrary(std::string_view name, int version)
    : m_file(std::string(name) + '-' + std::to_string(version) + ".dll"),
      m_handle(LoadLibraryExW(wide(m_file).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
    if (m_handle == nullptr)
        throw Error(m_file + ": " + systemErrorText());
}

void* SharedLibrary::addressOf(const char* symbol) const {
    const FARPROC address = GetProcAddress(static_cast<HMODULE>(m_handle), symbol);
    if (address == nullptr)
        throw Error(m_file + " lacks " + symbol);
    return reinterpret_cast<void*>(address);
}

} // namespace umatscope
