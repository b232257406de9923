#pragma once

#include "engine/platform/Files.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace umatscope {

/// One option of a command or of the library. The parsers, their errors and the help all come from this.
struct Option {
    /// The long name is last.
    std::vector<std::string> names;
    /// Empty for a flag.
    std::string valueName;
    /// What it accepts, in words. It stands for "%values" in the help.
    std::string values;
    std::string help;
    /// Stores the value, and tells whether it was acceptable.
    std::function<bool(const std::string&)> apply;
    /// Whether each use counts, and not only the last.
    bool repeats = false;
    /// It comes from the table of operations, and a command's help only names it.
    bool isOfChain = false;

    const std::string& name() const { return names.back(); }
    /// Applies the values that it was given, of which there must be one. Throws an Error of usage for a wrong one.
    void take(const std::vector<std::string>& given) const;
};

using Options = std::vector<Option>;

Options operator+(Options first, const Options& second);

// The targets must outlive these options.
Option flagOption(const std::string& name, const std::string& help, bool& target);
Option fileOption(const std::string& name, const std::string& help, Path& target);
/// Nothing unless the text is a whole number from 1.
std::optional<int> countIn(const std::string& text);

/// For Option::apply. Tells whether there was a value to store.
template <class Target>
bool store(Target& target, const std::optional<std::type_identity_t<Target>>& value) {
    target = value.value_or(target);
    return value.has_value();
}

} // namespace umatscope
