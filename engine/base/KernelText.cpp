#include "engine/base/KernelText.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

namespace umatscope {

std::string plainKernelText(std::string_view utf8, const Path& path) {
    if (utf8.find('\0') != std::string_view::npos)
        throw Error("cannot open " + path.string() + ": it is not a text file");
    return replaced(replaced(replaced(replaced(utf8, "\uFEFF", ""), "\r\n", "\n"), "\r", "\n"), "\u00A0", " ");
}

} // namespace umatscope
