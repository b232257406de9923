#include "gui/cli/Command.h"

#include "engine/ops/Domain.h"

#include <climits>

namespace umatscope {

Option flagOption(const QString& name, const QString& help, bool& target) {
    return {{name}, "", "", help, [&target](const std::string&) { return store(target, true); }};
}

Option fileOption(const QString& name, const QString& help, Path& target) {
    return {{name}, "FILE", "a file", help, [&target](const std::string& text) { return store(target, Path(text)); }};
}

Option jsonOption(bool& target) {
    return flagOption("json", "Print one JSON object a line.", target);
}

std::optional<int> countIn(const std::string& text) {
    const Value value = parseValue(Numbers{.range = {1, INT_MAX}, .step = 1}, text);
    return isSet(value) ? std::optional(static_cast<int>(std::get<double>(value))) : std::nullopt;
}

} // namespace umatscope
