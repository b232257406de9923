#include "engine/trace/Lookup.h"

#include "engine/base/Text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace umatscope {
namespace {

struct Define {
    std::string_view name;
    std::string_view value;
};

Define parseDefine(std::string_view option) {
    if (!option.starts_with("-D "))
        return {option, {}};
    option.remove_prefix(3);
    const std::size_t equals = option.find('=');
    return {option.substr(0, equals), equals == std::string_view::npos ? "" : option.substr(equals + 1)};
}

/// Flags that share their first word, such as THRESH_BINARY and THRESH_TRUNC, are values of one setting.
std::string_view settingOf(const Define& define) {
    return define.value.empty() ? define.name.substr(0, define.name.find('_')) : define.name;
}

} // namespace

std::string_view name(Origin origin) {
    constexpr std::array names{"memory", "disk", "compiled"};
    return names.at(static_cast<std::size_t>(origin));
}

void CacheCounts::add(Origin origin) {
    memoryHits += origin == Origin::Memory ? 1 : 0;
    diskHits += origin == Origin::Disk ? 1 : 0;
    compiles += origin == Origin::Compiled ? 1 : 0;
}

BuildOptions optionsMissingFrom(const BuildOptions& other, BuildOptions options) {
    std::erase_if(options, [&](const std::string& option) { return std::ranges::count(other, option) > 0; });
    return options;
}

std::string describeChange(const BuildOptions& before, const BuildOptions& after) {
    BuildOptions removed = optionsMissingFrom(after, before);
    std::vector<std::string> changes;
    for (const std::string& option : optionsMissingFrom(before, after)) {
        const Define now = parseDefine(option);
        const auto replaced = std::ranges::find_if(
            removed, [&](const std::string& old) { return settingOf(parseDefine(old)) == settingOf(now); });
        if (replaced == removed.end()) {
            changes.push_back(option + " added");
            continue;
        }
        const Define old = parseDefine(*replaced);
        changes.push_back(now.value.empty() ? fmt::format("{} → {}", old.name, now.name)
                                            : fmt::format("{} {} → {}", now.name, old.value, now.value));
        removed.erase(replaced);
    }
    for (const std::string& option : removed)
        changes.push_back(option + " removed");
    return join(changes, ", ");
}

} // namespace umatscope
