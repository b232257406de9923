#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

// What can be told of OpenCL C without a compiler. Macros and conditions can hide any of it.

using Tokens = std::vector<std::string_view>;

bool isWordCharacter(char c);

/// Words and single marks, without comments.
Tokens tokensOf(std::string_view text);

/// Such as "float" or "uchar4".
bool isBuiltInType(std::string_view word);

/// The names of the kernels that are in sight, in order.
std::vector<std::string> kernelNamesIn(const Tokens& tokens);

/// Whether the source gives that name a meaning of its own, which a define would clash with.
bool declaresItself(const Tokens& tokens, std::string_view name);

/// The type that `typedef TYPE name;` names, or else `name`.
std::string underlyingType(const Tokens& tokens, std::string name);

/// The source with each line indented by its braces, if it has no indentation of its own. OpenCV strips that from its
/// kernels. The lines keep their numbers.
std::string indented(std::string_view source);

/// False where the text shows that it has another kernel than `threshold` with that kernel's argument list.
bool mayBeThreshold(const Tokens& tokens);

} // namespace umatscope
