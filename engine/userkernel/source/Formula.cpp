#include "engine/userkernel/source/Formula.h"

#include "engine/base/Text.h"
#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <numeric>

namespace umatscope {
namespace {

std::vector<std::string> wordsOf(std::string_view formula) {
    std::vector<std::string> words;
    for (const std::string_view lexeme : lexemesOf(formula)) {
        if (!words.empty() && isName(words.back()) && (lexeme == "." || words.back().ends_with('.')))
            words.back() += lexeme;
        else
            words.emplace_back(lexeme);
    }
    return words;
}

/// Whatever is wrong makes the value NaN.
class Arithmetic {
public:
    Arithmetic(std::string_view text, const Variables& variables) : m_words(wordsOf(text)), m_variables(variables) {}

    Number value() {
        constexpr std::size_t mostWords = 100;
        const Number result = m_words.size() <= mostWords ? sum() : Number{NAN};
        return m_next == m_words.size() ? result : Number{NAN};
    }

private:
    /// Empty unless the next word is one of those.
    std::string_view take(std::initializer_list<std::string_view> words) {
        return m_next < m_words.size() && isAmong(m_words[m_next], words) ? std::string_view(m_words[m_next++]) : "";
    }

    // NOLINTBEGIN(misc-no-recursion)
    Number sum() {
        Number result = product();
        for (std::string_view sign = take({"+", "-"}); !sign.empty(); sign = take({"+", "-"})) {
            const Number other = product();
            result = {result.value + (sign == "+" ? other.value : -other.value), result.isWhole && other.isWhole};
        }
        return result;
    }
    Number product() {
        Number result = factor();
        for (std::string_view sign = take({"*", "/", "%"}); !sign.empty(); sign = take({"*", "/", "%"})) {
            const Number other = factor();
            result.isWhole = result.isWhole && other.isWhole;
            result.value = sign == "*"      ? result.value * other.value
                           : sign == "%"    ? (result.isWhole ? std::fmod(result.value, other.value) : NAN)
                           : result.isWhole ? std::trunc(result.value / other.value)
                                            : result.value / other.value;
        }
        return result;
    }
    Number factor() {
        if (!take({"-"}).empty()) {
            const Number other = factor();
            return {-other.value, other.isWhole};
        }
        if (!take({"("}).empty()) {
            const Number result = sum();
            return take({")"}).empty() ? Number{NAN} : result;
        }
        const std::string word = m_next < m_words.size() ? m_words[m_next++] : "";
        return m_variables.contains(word) ? m_variables.at(word) : literalOf(word).value_or(Number{NAN});
    }
    // NOLINTEND(misc-no-recursion)

    std::vector<std::string> m_words;
    const Variables& m_variables;
    std::size_t m_next = 0;
};

std::string bracketed(const std::string& formula) {
    return formula.find_first_of("+-") == std::string::npos ? formula : '(' + formula + ')';
}

} // namespace

std::optional<Number> literalOf(std::string_view lexeme) {
    const std::string text = lowered(lexeme);
    if (text.empty() || isName(text))
        return std::nullopt;
    if (std::uint64_t bits = 0; text.starts_with("0x"))
        return std::from_chars(&text[2], text.data() + text.size(), bits, 16).ec == std::errc()
                   ? std::optional(Number{static_cast<double>(bits)})
                   : std::nullopt;
    const std::optional<double> value = numberIn(text.substr(0, text.find_last_not_of("ulf") + 1));
    return value ? std::optional(Number{*value, text.find_first_of(".ef") == std::string::npos}) : std::nullopt;
}

std::optional<Number> evaluate(std::string_view formula, const Variables& variables) {
    const Number number = Arithmetic(formula, variables).value();
    return std::isfinite(number.value) ? std::optional(number) : std::nullopt;
}

std::string renamed(std::string_view formula, const std::function<std::string(const std::string&)>& rename) {
    std::string text;
    for (const std::string& word : wordsOf(formula))
        text += (text.empty() || text.ends_with('(') || word == ")" ? "" : " ") + (isName(word) ? rename(word) : word);
    return text;
}

std::string scaled(const std::string& formula, std::size_t factor, std::size_t divisor) {
    const std::size_t common = std::gcd(factor, divisor);
    if (factor == divisor)
        return formula;
    return bracketed(formula) + (factor == common ? "" : fmt::format(" * {}", factor / common)) +
           (divisor == common ? "" : fmt::format(" / {}", divisor / common));
}

std::string dividedUp(const std::string& formula, std::size_t divisor) {
    return divisor == 1 ? formula : fmt::format("({} + {}) / {}", formula, divisor - 1, divisor);
}

} // namespace umatscope
