#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace umatscope {

// A formula joins numbers and names by + - * / % and brackets. As in C, whole numbers divide without a remainder.

struct Number {
    double value = 0;
    bool isWhole = true;
};

using Variables = std::map<std::string, Number, std::less<>>;

/// The value of a literal of C, such as "0x10", "3u" or "0.5f".
std::optional<Number> literalOf(std::string_view lexeme);

/// Nothing if the text is no formula, uses another name, or has no finite value.
std::optional<Number> evaluate(std::string_view formula, const Variables& variables);

/// The formula with each name replaced. The name of a vector's lane, such as "size.x", counts as one.
std::string renamed(std::string_view formula, const std::function<std::string(const std::string&)>& rename);

/// The formula times a factor, and divided by a divisor. Brackets and ones appear only where they are needed.
std::string scaled(const std::string& formula, std::size_t factor, std::size_t divisor = 1);
std::string dividedUp(const std::string& formula, std::size_t divisor);

} // namespace umatscope
