#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

/// Build options, one to an element, such as "-D STRIDE_SIZE=4".
using BuildOptions = std::vector<std::string>;

/// Reads options as a driver gets them. "-DX=1" becomes "-D X=1", and double quotes keep their spaces.
BuildOptions splitOptions(std::string_view text);

/// An option in its parts. One that is no define has all of its text as its name.
struct Define {
    std::string_view name;
    std::string_view value;

    static Define of(std::string_view option);
};

/// The value of the define of that name, if there is one.
std::optional<std::string_view> definedValue(std::string_view name, const BuildOptions& options);

struct OptionChange {
    /// The define's name, or the first word that flags such as THRESH_BINARY and THRESH_TRUNC share.
    std::string setting;
    /// Such as "STRIDE_SIZE 1 → 4".
    std::string text;
    /// A vector type has become another of the same element, as uchar16 becomes uchar4.
    bool changesVectorWidth = false;
};

std::vector<OptionChange> changesBetween(const BuildOptions& before, const BuildOptions& after);

/// The changes in words. Empty if there are none.
std::string describeChange(const BuildOptions& before, const BuildOptions& after);

/// The elements of `options` that `other` lacks.
BuildOptions optionsMissingFrom(const BuildOptions& other, BuildOptions options);

} // namespace umatscope
