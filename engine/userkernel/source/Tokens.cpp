// The part of SourceText.h that the watch's layer needs too, which links nothing else of the engine.

#include "engine/userkernel/source/SourceText.h"

namespace umatscope {

bool isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

Tokens tokensOf(std::string_view text) {
    Tokens tokens;
    while (!text.empty()) {
        std::size_t length = std::max<std::size_t>(1, std::ranges::find_if_not(text, isWordCharacter) - text.begin());
        if (text.starts_with("//"))
            length = text.find('\n');
        else if (text.starts_with("/*"))
            length = std::min(text.find("*/", 2), text.size()) + 2;
        else if (text.front() > ' ' && text.front() != '\\')
            tokens.push_back(text.substr(0, length));
        text.remove_prefix(std::min(length, text.size()));
    }
    return tokens;
}

} // namespace umatscope
