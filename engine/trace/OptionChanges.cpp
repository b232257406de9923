#include "engine/base/Text.h"
#include "engine/trace/BuildOptions.h"

#include <fmt/format.h>

#include <algorithm>

namespace umatscope {
namespace {

/// Such as "uchar" for "uchar16". Empty for a value that is no word.
std::string_view elementOf(std::string_view type) {
    const std::string_view element = type.substr(0, type.find_last_not_of("0123456789") + 1);
    return std::ranges::all_of(element, [](char c) { return c >= 'a' && c <= 'z'; }) ? element : "";
}

/// Flags that share their first word, such as THRESH_BINARY and THRESH_TRUNC, are values of one setting.
std::string settingOf(std::string_view option) {
    const Define define = Define::of(option);
    return std::string(define.value.empty() ? define.name.substr(0, define.name.find('_')) : define.name);
}

} // namespace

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
        changes.push_back({settingOf(option),
                           now.value.empty() ? fmt::format("{} → {}", old.name, now.name)
                                             : fmt::format("{} {} → {}", now.name, old.value, now.value),
                           !elementOf(now.value).empty() && elementOf(now.value) == elementOf(old.value)});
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

} // namespace umatscope
