#include "engine/watch/live/KernelNumbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace umatscope {

template <class Visitor>
auto NumberType::visit(const Visitor& visitor) const {
    // The first seven are our depths, in their order.
    return m_scalar == 7   ? visitor(std::uint32_t{})
           : m_scalar == 8 ? visitor(std::int64_t{})
           : m_scalar == 9 ? visitor(std::uint64_t{})
                           : visitDepth(allDepths.at(m_scalar), visitor);
}

std::optional<NumberType> NumberType::named(std::string_view type) {
    constexpr std::array<std::string_view, 10> scalars{"uchar", "char",   "ushort", "short", "int",
                                                       "float", "double", "uint",   "long",  "ulong"};
    const std::size_t digits = std::min(type.size(), type.find_first_of("123456789"));
    NumberType found;
    found.m_scalar = std::ranges::find(scalars, type.substr(0, digits)) - scalars.begin();
    std::from_chars(type.begin() + digits, type.end(), found.m_count);
    return found.m_scalar < scalars.size() && found.m_count <= 16 ? std::optional(found) : std::nullopt;
}

bool NumberType::isWhole() const {
    return visit([]<class T>(T) { return std::is_integral_v<T>; });
}

Range NumberType::limits() const {
    return visit([]<class T>(T) {
        const Range all{static_cast<double>(std::numeric_limits<T>::lowest()),
                        static_cast<double>(std::numeric_limits<T>::max())};
        // A double holds no larger whole numbers exactly.
        constexpr double exact = 0x1p53;
        return std::is_integral_v<T> ? Range{std::max(all.lowest, -exact), std::min(all.highest, exact)} : all;
    });
}

std::vector<double> NumberType::read(std::string_view bytes) const {
    return visit([&]<class T>(T number) {
        std::vector<double> numbers(bytes.size() == sizeof(T) * (m_count == 3 ? 4 : m_count) ? m_count : 0);
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            std::memcpy(&number, bytes.data() + i * sizeof(T), sizeof(T));
            // The shortest text of a float is what its program's author wrote.
            std::array<char, 32> text{};
            std::from_chars(text.data(), std::to_chars(text.data(), text.data() + text.size(), +number).ptr,
                            numbers[i]);
        }
        return numbers;
    });
}

std::optional<std::string> NumberType::bytesOf(std::string_view text) const {
    std::vector<double> numbers;
    for (const char* next = text.begin(); numbers.empty() || next != text.end();) {
        if (!numbers.empty() && *next++ != ',')
            return std::nullopt;
        double& number = numbers.emplace_back();
        const auto [end, failure] = std::from_chars(next, text.end(), number);
        if (failure != std::errc() || !std::isfinite(number) || number < limits().lowest || number > limits().highest ||
            (isWhole() && number != std::floor(number)))
            return std::nullopt;
        next = end;
    }
    if (numbers.size() != 1 && numbers.size() != m_count)
        return std::nullopt;
    numbers.resize(m_count == 3 ? 4 : m_count, numbers.front());
    return visit([&]<class T>(T) {
        std::string bytes;
        for (const double number : numbers) {
            const auto typed = static_cast<T>(number);
            bytes.append(reinterpret_cast<const char*>(&typed), sizeof(T));
        }
        return bytes;
    });
}

} // namespace umatscope
