#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

/// A comment line that starts with "umat:", in its parts.
struct DirectiveLine {
    int number = 0;
    /// Those before any "=".
    std::vector<std::string> words;
    /// The text after it.
    std::string value;
    /// The kernel below the line, or else the last one. Empty where no kernel is in sight.
    std::string kernel;

    /// Such as "table w" or "global". Two lines with the same key declare the same thing.
    std::string key() const;
    /// Whether each kernel of a file can have a line of its own with that key.
    bool isForOneKernel() const;
};

std::vector<DirectiveLine> directiveLinesIn(std::string_view source);

/// The source with the line "// umat: `text`" for that kernel, in place of any that declares the same thing.
std::string withDirective(std::string_view source, const std::string& kernel, const std::string& text);

} // namespace umatscope
