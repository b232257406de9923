#include "engine/trace/BuildOptions.h"

#include "engine/base/Text.h"

#include <fmt/core.h>

#include <algorithm>

namespace umatscope {
namespace {

/// Flags that share their first word, such as THRESH_BINARY and THRESH_TRUNC, are values of one setting.
std::string settingOf(std::string_view option) {
    const Define define = Define::of(option);
    return std::string(define.value.empty() ? define.name.substr(0, define.name.find('_')) : define.name);
}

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

std::vector<OptionChange> changesBetween(const BuildOptions& before, const BuildOptions& after) {
    BuildOptions removed = optionsMissingFrom(after, before);
    std::vector<OptionChange> changes;
    for (const std::string& option : optionsMissingFrom(before, after)) {
        const auto replaced = std::ranges::find(removed, settingOf(option), settingOf);
        if (replaced == removed.end()) {
            changes.push_back({settingOf(option), option + " added"});
            continue;
        }
        const Define now = Define::of(option);
        const Define old = Define::of(*replaced);
        changes.push_back({settingOf(option), now.value.empty()
                                                  ? fmt::format("{} → {}", old.name, now.name)
                                                  : fmt::format("{} {} → {}", now.name, old.value, now.value)});
        removed.erase(replaced);
    }
    for (const std::string& option : removed)
        changes.push_back({settingOf(option), option + " removed"});
    return changes;
}

std::string describeChange(const BuildOptions& before, const BuildOptions& after) {
    std::vector<std::string> texts;
    std::ranges::transform(changesBetween(before, after), std::back_inserter(texts), &OptionChange::text);
    return join(texts, ", ");
}

BuildOptions optionsMissingFrom(const BuildOptions& other, BuildOptions options) {
    std::erase_if(options, [&](const std::string& option) { return std::ranges::count(other, option) > 0; });
    return options;
}

} // namespace umatscope
