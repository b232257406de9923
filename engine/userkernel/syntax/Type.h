#pragma once

#include "engine/userkernel/source/ScalarType.h"

#include <map>
#include <memory>
#include <optional>

namespace umatscope::syntax {

/// The first four have the numbers that kernels/instrument.cl gives them. Generic is OpenCL 2's pointer to any.
enum class Space : std::uint8_t { Private, Local, Global, Constant, Generic };

/// A type of OpenCL C.
struct Type {
    enum class Kind : std::uint8_t { Unknown, Void, Number, Pointer, Array, Struct, Image, Sampler };
    using Members = std::map<std::string, Type, std::less<>>;

    Kind kind = Kind::Unknown;
    /// Of a scalar or a vector.
    ValueType number;
    /// A bool counts as an int, to which every number can be assigned.
    bool isBool = false;
    /// Where an object of this type lies.
    Space space = Space::Private;
    /// What a pointer points to, or an array's element.
    std::shared_ptr<const Type> inner;
    /// An array's length as it is written, or the name of an image's type.
    std::string text;
    /// The Syntax owns them.
    const Members* members = nullptr;

    /// Such as "uchar4", "size_t" or "image2d_t". Nothing for any other word.
    static std::optional<Type> builtIn(std::string_view name);
    static Type of(std::string_view scalar, std::size_t lanes = 1);
    static Type pointerTo(const Type& target);

    bool isNumber() const { return kind == Kind::Number; }
    bool isVector() const { return isNumber() && number.lanes > 1; }
    bool isWhole() const { return isNumber() && number.scalar->isWhole; }
    bool isFloating() const { return isNumber() && !number.scalar->isWhole; }
    bool isSigned() const { return isWhole() && number.scalar->range.lowest < 0; }
    /// A pointer or an array.
    bool isAddress() const { return kind == Kind::Pointer || kind == Kind::Array; }
    /// Its values stand for memory or for a sampler.
    bool isHandle() const { return isAddress() || kind == Kind::Image || kind == Kind::Sampler; }
    std::size_t laneBytes() const { return number.scalar->bytes; }
    /// Of a number, such as "float4".
    std::string name() const;

    /// An array's elements move with it.
    Type in(Space other) const;
    Type decayed() const { return kind == Kind::Array ? pointerTo(*inner) : *this; }
    Type target() const { return isAddress() ? *inner : Type(); }
    // These are for numbers, and give an unknown type for anything else.
    Type withLanes(std::size_t lanes) const;
    Type promoted() const;
    /// The integer of the same size.
    Type asWhole(bool hasSign) const;
    /// What comparing two of this type gives.
    Type truth() const;
};

/// The type in which an operator works on both.
Type commonType(const Type& left, const Type& right);

} // namespace umatscope::syntax
