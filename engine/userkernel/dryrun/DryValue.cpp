#include "engine/userkernel/dryrun/DryValue.h"

#include "engine/userkernel/source/SourceText.h"

#include <bit>

namespace umatscope {
namespace {

using Lane = DryValue::Lane;

constexpr unsigned colours = 7;

bool isComparison(std::string_view sign) {
    return isAmong(sign, {"<", ">", "<=", ">=", "==", "!="});
}

double compared(std::string_view sign, double a, double b) {
    const bool holds = sign == "!=" ? a != b : a == b ? sign.ends_with('=') : sign[0] == (a < b ? '<' : '>');
    return holds ? 1 : 0;
}

double ofBits(char sign, double a, double b) {
    constexpr double most = 1e18;
    if (std::abs(a) > most || std::abs(b) > most)
        return NAN;
    const auto [left, right] = std::pair(static_cast<std::int64_t>(a), static_cast<std::int64_t>(b));
    return static_cast<double>(sign == '&' ? left & right : sign == '|' ? left | right : left ^ right);
}

double calculated(std::string_view sign, double a, double b, bool isWhole) {
    if (std::isnan(a) || std::isnan(b))
        return NAN;
    if (isComparison(sign))
        return compared(sign, a, b);
    switch (sign[0]) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return b == 0 ? NAN : isWhole ? std::trunc(a / b) : a / b;
    case '%':
        return std::fmod(a, b);
    case '<':
        return a * std::exp2(b);
    case '>':
        return std::floor(a / std::exp2(b));
    case 'm':
        return sign == "min" ? std::min(a, b) : std::max(a, b);
    default:
        return ofBits(sign[0], a, b);
    }
}

/// For a pixel that meets a known number.
void noteClues(std::string_view sign, const DryValue& pixel, const DryValue& other, PixelClues& clues) {
    const double number = other.number();
    const bool isBright = std::abs(pixel.number()) > DryValue::white / 2;
    const bool isFraction = !other.isWhole && number >= 0.1 && number <= 1;
    clues.expectsUnitRange |= isBright && ((isFraction && (isAmong(sign, {"-", "min"}) || isComparison(sign))) ||
                                           (sign == "*" && number == DryValue::white));
    clues.unpacksBytes |= (sign == ">>" && number == 16) || (sign == "&" && number == 0xff0000);
    clues.packsBytes |= sign == "<<" && number == 16;
}

DryValue logical(std::string_view sign, const DryValue& left, const DryValue& right) {
    const bool decisive = sign == "||";
    if (left.truth() == decisive || right.truth() == decisive)
        return DryValue::of(decisive ? 1 : 0);
    return DryValue::of(left.truth() && right.truth() ? (decisive ? 0 : 1) : NAN);
}

DryValue moved(DryValue pointer, double direction, const DryValue& by) {
    pointer.lanes[0].number += direction * by.number() * pointer.elementBytes;
    pointer.lanes[0].origins |= by.lanes[0].origins;
    return pointer;
}

Lane merged(const Lane& left, const Lane& right, double number, PixelClues& clues) {
    const Lane lane{number, left.origins | right.origins,
                    left.origins == 0    ? right.place
                    : right.origins == 0 ? left.place
                                         : NAN};
    clues.computes |= lane.origins != 0;
    clues.mixesColours |= std::popcount(lane.origins & colours) > 1;
    return lane;
}

/// Of a function whose value is not worked out. It keeps the size of the first pixel among its arguments.
DryValue opaque(const std::vector<DryValue>& arguments, PixelClues& clues) {
    DryValue result{.isWhole = false};
    for (const DryValue& argument : arguments) {
        result.isVector |= argument.isVector;
        for (std::size_t i = 0; i < result.lanes.size() && !argument.isPointer(); ++i) {
            const Lane& lane = argument.lanes.at(i);
            Lane& own = result.lanes.at(i);
            own = merged(own, lane, own.origins == 0 && lane.origins != 0 ? lane.number : own.number, clues);
        }
    }
    return result;
}

DryValue reinterpreted(std::string_view name, DryValue value, PixelClues& clues) {
    const bool toBytes = name.ends_with("char4") && !value.isVector;
    clues.unpacksBytes |= toBytes && value.isOfPixels();
    clues.packsBytes |= name.ends_with("int") && value.isVector && value.isOfPixels();
    value.isVector = toBytes || (value.isVector && !name.ends_with("int"));
    return value;
}

} // namespace

DryValue DryValue::of(double number, bool isWhole) {
    return ofLane({number}, isWhole);
}

DryValue DryValue::ofLane(const Lane& lane, bool isWhole) {
    return {{lane, lane, lane, lane}, isWhole};
}

std::optional<bool> DryValue::truth() const {
    return isOfPixels() || isPointer() || std::isnan(number()) ? std::nullopt : std::optional(number() != 0);
}

DryValue DryValue::converted(bool toWhole) const {
    DryValue result = *this;
    result.isWhole = toWhole;
    for (Lane& lane : result.lanes)
        lane.number = toWhole ? std::trunc(lane.number) : lane.number;
    return result;
}

DryValue combine(std::string_view sign, const DryValue& left, const DryValue& right, PixelClues& clues) {
    if (isAmong(sign, {"&&", "||"}))
        return logical(sign, left, right);
    if (left.isPointer() != right.isPointer() && isAmong(sign, {"+", "-"}))
        return left.isPointer() ? moved(left, sign == "+" ? 1 : -1, right) : moved(right, 1, left);
    if (left.isOfPixels() != right.isOfPixels())
        left.isOfPixels() ? noteClues(sign, left, right, clues) : noteClues(sign, right, left, clues);
    DryValue result{.isWhole = left.isWhole && right.isWhole, .isVector = left.isVector || right.isVector};
    for (std::size_t i = 0; i < (result.isVector ? result.lanes.size() : 1); ++i) {
        const auto& [a, b] = std::tie(left.lanes.at(i), right.lanes.at(i));
        result.lanes.at(i) = merged(a, b, calculated(sign, a.number, b.number, result.isWhole), clues);
    }
    if (left.isOfPixels() && (sign == ">>" || (sign == "&" && right.number() == 0xff0000)))
        result.lanes[0].place += sign == "&" ? 2 : right.number() / 8;
    if (!result.isVector)
        result.lanes.fill(result.lanes[0]);
    if (isAmong(sign, {"+", "-"}) && !left.isPointer() && right.argument.empty() && std::abs(right.number()) <= 2)
        result.argument = left.argument;
    return result;
}

DryValue applyFunction(std::string_view name, const std::vector<DryValue>& arguments, PixelClues& clues) {
    const auto at = [&](std::size_t index) { return index < arguments.size() ? arguments[index] : DryValue(); };
    if (name.starts_with("convert_"))
        return at(0).converted(!name.starts_with("convert_float") && !name.starts_with("convert_double"));
    if (name.starts_with("as_"))
        return reinterpreted(name, at(0), clues);
    if (isAmong(name, {"min", "max", "fmin", "fmax"}))
        return combine(name.substr(name.size() - 3), at(0), at(1), clues);
    if (name == "clamp")
        return combine("min", combine("max", at(0), at(1), clues), at(2), clues);
    if (isAmong(name, {"mul24", "mad24", "mad", "fma"}))
        return combine("+", combine("*", at(0), at(1), clues), name == "mul24" ? DryValue::of(0) : at(2), clues);
    if (isAmong(name, {"abs", "fabs"}))
        return combine("max", at(0), combine("-", DryValue::of(0), at(0), clues), clues);
    if (isAmong(name, {"floor", "trunc", "round", "rint", "ceil"}))
        return at(0).converted(true).converted(false);
    const DryValue result = opaque(arguments, clues);
    clues.mixesColours |= name == "dot" && (result.lanes[1].origins & colours) != 0;
    // A distance between colours is also one between greys, so it does not ask for colours.
    const bool givesScalar = name == "dot" || name.ends_with("length") || name.ends_with("distance");
    return givesScalar ? DryValue::ofLane({result.number(), result.isOfPixels() ? DryValue::sample : 0}, false)
                       : result;
}

} // namespace umatscope
