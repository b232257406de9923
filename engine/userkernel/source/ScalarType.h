#pragma once

#include "engine/image/Depth.h"

#include <array>
#include <string>
#include <string_view>

namespace umatscope {

/// A type that a slider or a table can have.
struct ScalarType {
    std::string_view name;
    std::string_view cppName;
    /// For 64 bits, as far as a double counts exactly.
    Range range;
    std::size_t bytes = 0;
    bool isWhole = true;

    /// Null if there is none of that name.
    static const ScalarType* find(std::string_view name);
    /// The nearest value that it holds.
    double held(double value) const;
};

/// A scalar type, or a vector of one.
struct ValueType {
    const ScalarType* scalar = nullptr;
    std::size_t lanes = 1;

    /// Its scalar is null if there is none of that name.
    static ValueType of(std::string_view name);
    /// Three lanes take the room of four.
    std::size_t bytes() const { return scalar->bytes * (lanes == 3 ? 4 : lanes); }
};

/// The name of one lane's control, such as "colour.x". A scalar keeps its own.
std::string laneName(const std::string& name, std::size_t lane, std::size_t lanes);

/// Calls `visitor` with a zero of the type as C++ has it.
template <class Visitor>
auto visitScalar(const ScalarType& type, const Visitor& visitor) {
    if (!type.isWhole)
        return type.bytes == sizeof(float) ? visitor(float{}) : visitor(double{});
    const auto sized = [&]<class Signed>(Signed zero) {
        return type.range.lowest < 0 ? visitor(zero) : visitor(std::make_unsigned_t<Signed>{});
    };
    return type.bytes == 1   ? sized(std::int8_t{})
           : type.bytes == 2 ? sized(std::int16_t{})
           : type.bytes == 4 ? sized(std::int32_t{})
                             : sized(std::int64_t{});
}

} // namespace umatscope
