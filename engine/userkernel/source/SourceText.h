#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

// What can be told of OpenCL C without a compiler. Macros and conditions can hide any of it.

using Tokens = std::vector<std::string_view>;

bool isWordCharacter(char c);

/// Words and single marks, without comments.
Tokens tokensOf(std::string_view text);

/// The same, but a number or an operator such as "<=" stays in one piece.
Tokens lexemesOf(std::string_view text);

bool isName(std::string_view word);

inline bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

/// Such as "float" or "uchar4".
bool isBuiltInType(std::string_view word);

/// The names of the kernels that are in sight, in order.
std::vector<std::string> kernelNamesIn(const Tokens& tokens);

/// The line on which a kernel's definition starts.
struct KernelPlace {
    std::string name;
    int line = 0;
};

std::vector<KernelPlace> kernelPlacesIn(std::string_view source);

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
