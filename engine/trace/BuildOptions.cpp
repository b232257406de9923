#include "engine/trace/BuildOptions.h"

#include <algorithm>

namespace umatscope {
namespace {

std::vector<std::string> wordsOf(std::string_view text) {
    std::vector<std::string> words(1);
    bool isQuoted = false;
    for (const char c : text) {
        isQuoted = isQuoted != (c == '"');
        if (isQuoted || std::string_view(" \t\r\n").find(c) == std::string_view::npos)
            words.back() += c;
        else
            words.emplace_back();
    }
    std::erase(words, "");
    return words;
}

} // namespace

BuildOptions splitOptions(std::string_view text) {
    BuildOptions options;
    for (const std::string& word : wordsOf(text)) {
        if (!options.empty() && (options.back() == "-D" || options.back() == "-I"))
            options.back() += ' ' + word;
        else
            options.push_back(word.starts_with("-D") && word.size() > 2 ? "-D " + word.substr(2) : word);
    }
    return options;
}

Define Define::of(std::string_view option) {
    if (!option.starts_with("-D "))
        return {option, {}};
    option.remove_prefix(3);
    const std::size_t equals = option.find('=');
    return {option.substr(0, equals), equals == std::string_view::npos ? "" : option.substr(equals + 1)};
}

std::optional<std::string_view> definedValue(std::string_view name, const BuildOptions& options) {
    for (const std::string& option : options) {
        if (const Define define = Define::of(option); define.name == name)
            return define.value;
    }
    return std::nullopt;
}

BuildOptions optionsMissingFrom(const BuildOptions& other, BuildOptions options) {
    std::erase_if(options, [&](const std::string& option) { return std::ranges::count(other, option) > 0; });
    return options;
}

} // namespace umatscope
