#include "engine/ops/Domain.h"

#include "engine/base/Overloaded.h"
#include "engine/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace umatscope {
namespace {

template <class T>
std::optional<T> parseNumber(std::string_view text) {
    const std::vector<std::string> words = split(replaced(text, "−", "-"), ' ');
    if (words.size() != 1)
        return std::nullopt;
    const std::string_view digits =
        std::string_view(words[0]).substr(words[0].starts_with('+') && !words[0].starts_with("+-") ? 1 : 0);
    T value{};
    const auto [end, status] = std::from_chars(digits.begin(), digits.end(), value);
    return status == std::errc() && end == digits.end() ? std::optional(value) : std::nullopt;
}

/// Empty if any part is no whole number.
std::vector<int> parseWholes(const std::string& text, char separator) {
    std::vector<int> numbers;
    for (const std::string& part : split(text, separator)) {
        const std::optional<int> number = parseNumber<int>(part);
        if (!number)
            return {};
        numbers.push_back(*number);
    }
    return std::ssize(numbers) == std::ranges::count(text, separator) + 1 ? numbers : std::vector<int>();
}

Value parse(const Numbers& /*domain*/, std::string_view text) {
    const std::optional<double> number = parseNumber<double>(text);
    return number ? Value(*number) : Value();
}

Value parse(const Choices& choices, std::string_view text) {
    const std::string wanted = replaced(lowered(text), "_", "-");
    for (const Choice& choice : choices.all) {
        if (choice.name == wanted || std::ranges::count(choice.aliases, wanted) > 0)
            return choice.name;
    }
    return {};
}

Value parse(Sizes /*domain*/, std::string_view text) {
    const std::vector<int> sides = parseWholes(replaced(lowered(text), "×", "x"), 'x');
    if (sides.empty() || sides.size() > 2)
        return {};
    return WorkSize{static_cast<std::size_t>(sides[0]), static_cast<std::size_t>(sides.size() == 2 ? sides[1] : 1)};
}

Value parse(Regions /*domain*/, std::string_view text) {
    const std::vector<int> parts = parseWholes(std::string(text), ',');
    return parts.size() == 4 ? Value(Rect{parts[0], parts[1], parts[2], parts[3]}) : Value();
}

Value parse(const Texts& /*domain*/, std::string_view text) {
    return std::string(text);
}

Value parse(SourceFiles /*domain*/, std::string_view text) {
    return SourceFile{text};
}

Value parse(Assignments /*domain*/, std::string_view text) {
    NamedNumbers numbers;
    for (const std::string& assignment : split(text, ',')) {
        const std::size_t equals = assignment.find('=');
        const std::vector<std::string> name = split(assignment.substr(0, equals), ' ');
        const auto number =
            equals != std::string::npos ? parseNumber<double>(assignment.substr(equals + 1)) : std::nullopt;
        if (name.size() != 1 || !number || !std::isfinite(*number))
            return {};
        numbers[name.front()] = *number;
    }
    return numbers;
}

/// A comma belongs to a file's name unless NAME= follows it.
Value parse(ImageFiles /*domain*/, std::string_view text) {
    NamedImages images;
    Path* latest = nullptr;
    for (const std::string& part : split(text, ',')) {
        const std::size_t end =
            part.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (end > 0 && end < part.size() - 1 && part[end] == '=')
            *(latest = &images[part.substr(0, end)].path) = part.substr(end + 1);
        else if (latest != nullptr)
            *latest += ',' + part;
        else
            return {};
    }
    return images;
}

Value parse(ChosenNumbers /*domain*/, std::string_view text) {
    NumberList numbers;
    for (const std::string& part : split(text, ',')) {
        if (const std::optional<double> number = parseNumber<double>(part))
            numbers.push_back(*number);
    }
    return std::ssize(numbers) == std::ranges::count(text, ',') + 1 ? Value(numbers) : Value();
}

Value parse(const Intervals& /*domain*/, std::string_view text) {
    return parse(ChosenNumbers{}, text);
}

bool isAmong(const Numbers& numbers, double value) {
    if (!numbers.among.empty())
        return std::ranges::count(numbers.among, value) > 0;
    const auto [lowest, highest] = numbers.range;
    return (numbers.excludesLowest ? value > lowest : value >= lowest) && value <= highest &&
           (numbers.step == 0 || std::fmod(value - lowest, numbers.step) == 0);
}

bool areBounds(const Intervals& intervals, const NumberList& numbers) {
    if (numbers.size() != 2 * intervals.all.size())
        return false;
    auto next = numbers.begin();
    return std::ranges::all_of(intervals.all, [&](const Interval& interval) {
        const double low = *next++;
        const double high = *next++;
        return isAmong(interval.bounds, low) && isAmong(interval.bounds, high) && (low <= high || interval.wraps);
    });
}

std::string describe(const Numbers& numbers) {
    std::vector<std::string> listed;
    std::ranges::transform(numbers.among, std::back_inserter(listed), [](int value) { return std::to_string(value); });
    if (!listed.empty())
        return listText(listed, "or");
    const auto [lowest, highest] = numbers.range;
    if (lowest <= -Numbers::finite)
        return "a number such as 127 or 0.5";
    const bool isOdd = numbers.step == 2 && std::fmod(lowest, 2) != 0;
    const std::string upper =
        highest >= Numbers::finite ? "" : fmt::format("{} {}", numbers.excludesLowest ? " and up to" : " to", highest);
    return fmt::format("{} number {} {}{}",
                       isOdd              ? "an odd"
                       : numbers.step > 0 ? "a whole"
                                          : "a",
                       numbers.excludesLowest ? "above" : "from", lowest, upper);
}

std::string describe(const Choices& choices) {
    std::vector<std::string> names;
    std::ranges::transform(choices.all, std::back_inserter(names), &Choice::name);
    return choices.noun.empty() ? listText(names, "or") : fmt::format("{} ({})", choices.noun, join(names, ", "));
}

} // namespace

int Choices::indexOf(std::string_view name) const {
    const auto found = std::ranges::find(all, name, &Choice::name);
    return found == all.end() ? -1 : static_cast<int>(found - all.begin());
}

bool accepts(const Domain& domain, const Value& value) {
    constexpr std::size_t longestSide = 99'999;
    return std::visit(
        Overloaded{
            [](const Numbers& numbers, const double& number) { return isAmong(numbers, number); },
            [](const Choices& choices, const std::string& name) { return choices.indexOf(name) >= 0; },
            [](const Sizes&, const WorkSize& size) {
                return std::min(size.x, size.y) > 0 && std::max(size.x, size.y) <= longestSide;
            },
            [](const Regions&, const Rect& rect) {
                return rect.x >= 0 && rect.y >= 0 && rect.width > 0 && rect.height > 0;
            },
            [](const Texts& texts, const std::string& text) { return texts.isValid == nullptr || texts.isValid(text); },
            [](const SourceFiles&, const SourceFile&) { return true; },
            [](const Assignments&, const NamedNumbers& numbers) { return !numbers.empty(); },
            [](const ImageFiles&, const NamedImages& images) { return !images.empty(); },
            [](const Intervals& intervals, const NumberList& numbers) { return areBounds(intervals, numbers); },
            [](const ChosenNumbers&, const NumberList&) { return true; },
            [](const auto&, const auto&) { return false; }},
        domain, value);
}

Value parseValue(const Domain& domain, std::string_view text) {
    const Value value = std::visit([text](const auto& kind) { return parse(kind, text); }, domain);
    return accepts(domain, value) ? value : Value();
}

std::string expectation(const Domain& domain) {
    return std::visit(
        Overloaded{[](const auto& listable) { return describe(listable); },
                   [](const Sizes&) { return std::string("a size such as 256x1"); },
                   [](const Regions&) { return std::string("X,Y,WIDTH,HEIGHT in whole pixels"); },
                   [](const Texts& texts) { return texts.rule; },
                   [](const Intervals& intervals) { return fmt::format("{} with {}", intervals.form, intervals.rule); },
                   [](const ChosenNumbers&) { return std::string("numbers with commas between them"); },
                   [](const SourceFiles&) { return std::string("a file"); },
                   [](const ImageFiles&) { return std::string("NAME=IMAGE, such as mask=mask.png"); },
                   [](const Assignments&) { return std::string("NAME=NUMBER, such as gain=1.5"); }},
        domain);
}

} // namespace umatscope
