#include "engine/userkernel/source/ScalarType.h"

namespace umatscope {

const ScalarType* ScalarType::find(std::string_view name) {
    constexpr double exact = 9007199254740992;
    static const std::array<ScalarType, 10> types{{
        {"uchar", "std::uint8_t", limits(Depth::U8), 1},
        {"char", "std::int8_t", limits(Depth::S8), 1},
        {"ushort", "std::uint16_t", limits(Depth::U16), 2},
        {"short", "std::int16_t", limits(Depth::S16), 2},
        {"uint", "std::uint32_t", {0, UINT32_MAX}, 4},
        {"int", "int", limits(Depth::S32), 4},
        {"ulong", "std::uint64_t", {0, exact}, 8},
        {"long", "std::int64_t", {-exact, exact}, 8},
        {"float", "float", limits(Depth::F32), 4, false},
        {"double", "double", limits(Depth::F64), 8, false},
    }};
    const auto* found = std::ranges::find(types, name, &ScalarType::name);
    return found == types.end() ? nullptr : found;
}

ValueType ValueType::of(std::string_view name) {
    for (const std::size_t lanes : {16, 8, 4, 3, 2}) {
        if (const std::string digits = std::to_string(lanes); name.ends_with(digits))
            return {ScalarType::find(name.substr(0, name.size() - digits.size())), lanes};
    }
    return {ScalarType::find(name)};
}

std::string laneName(const std::string& name, std::size_t lane, std::size_t lanes) {
    constexpr std::string_view letters = "xyzw456789abcdef";
    return lanes == 1 ? name : name + (lane < 4 ? "." : ".s") + letters.at(lane);
}

double ScalarType::held(double value) const {
    return !isWhole && std::isinf(value)
               ? value
               : std::clamp(isWhole ? std::nearbyint(value) : value, range.lowest, range.highest);
}

} // namespace umatscope
