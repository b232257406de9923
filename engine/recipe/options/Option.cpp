#include "engine/recipe/options/Option.h"

#include "engine/base/Text.h"
#include "engine/ops/Domain.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <climits>
#include <span>

namespace umatscope {

void Option::take(const std::vector<std::string>& given) const {
    for (const std::string& value : std::span(given).last(repeats ? given.size() : 1)) {
        if ((!valueName.empty() && value.empty()) || !apply(value))
            throw Error::ofUsage(fmt::format("--{} takes {}, not \"{}\"", name(), values, asUtf8(value)));
    }
}

Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Option flagOption(const std::string& name, const std::string& help, bool& target) {
    return {{name}, "", "", help, [&target](const std::string&) { return store(target, true); }};
}

Option fileOption(const std::string& name, const std::string& help, Path& target) {
    return {{name}, "FILE", "a file", help, [&target](const std::string& text) { return store(target, Path(text)); }};
}

std::optional<int> countIn(const std::string& text) {
    const Value value = parseValue(Numbers{.range = {1, INT_MAX}, .step = 1}, text);
    return isSet(value) ? std::optional(static_cast<int>(std::get<double>(value))) : std::nullopt;
}

} // namespace umatscope
