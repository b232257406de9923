#include "engine/userkernel/syntax/Type.h"

#include "engine/userkernel/source/SourceText.h"

namespace umatscope::syntax {

std::optional<Type> Type::builtIn(std::string_view name) {
    if (const ValueType number = ValueType::of(name); number.scalar != nullptr)
        return Type{.kind = Kind::Number, .number = number};
    if (isAmong(name, {"size_t", "uintptr_t"}))
        return of("ulong");
    if (isAmong(name, {"ptrdiff_t", "intptr_t"}))
        return of("long");
    if (name == "bool" || name == "_Bool")
        return Type{.kind = Kind::Number, .number = ValueType::of("int"), .isBool = true};
    if (name == "void" || name == "sampler_t")
        return Type{.kind = name == "void" ? Kind::Void : Kind::Sampler};
    if (name.starts_with("image") && name.ends_with("_t") && name.substr(6, 1) == "d")
        return Type{.kind = Kind::Image, .text = std::string(name)};
    if (isAmong(name, {"atomic_int", "atomic_uint", "atomic_long", "atomic_ulong", "atomic_float", "atomic_flag",
                       "half", "half2", "half3", "half4", "half8", "half16", "event_t", "cl_mem_fence_flags"}))
        return Type();
    return std::nullopt;
}

Type Type::of(std::string_view scalar, std::size_t lanes) {
    const ScalarType* found = ScalarType::find(scalar);
    return found != nullptr ? Type{.kind = Kind::Number, .number = {found, lanes}} : Type();
}

Type Type::pointerTo(const Type& target) {
    return {.kind = Kind::Pointer, .inner = std::make_shared<const Type>(target)};
}

std::string Type::name() const {
    return isBool ? "bool" : std::string(number.scalar->name) + (isVector() ? std::to_string(number.lanes) : "");
}

// NOLINTNEXTLINE(misc-no-recursion)
Type Type::in(Space other) const {
    Type moved = *this;
    moved.space = other;
    if (kind == Kind::Array)
        moved.inner = std::make_shared<const Type>(inner->in(other));
    return moved;
}

Type Type::withLanes(std::size_t lanes) const {
    return isNumber() ? of(number.scalar->name, lanes) : Type();
}

Type Type::promoted() const {
    return isWhole() && !isVector() && laneBytes() < 4 ? of("int") : withLanes(number.lanes);
}

Type Type::asWhole(bool hasSign) const {
    if (!isNumber())
        return {};
    const std::string base = laneBytes() == 1 ? "char" : laneBytes() == 2 ? "short" : laneBytes() == 4 ? "int" : "long";
    return of(hasSign ? base : 'u' + base, number.lanes);
}

Type Type::truth() const {
    return isVector() ? asWhole(true) : kind == Kind::Unknown ? Type() : of("int");
}

Type commonType(const Type& left, const Type& right) {
    if (!left.isNumber() || !right.isNumber())
        return {};
    if (left.isVector() || right.isVector())
        return (left.isVector() ? left : right).promoted();
    const auto rank = [](const Type& type) {
        return std::tuple(type.isFloating(), type.laneBytes(), !type.isSigned());
    };
    return rank(left.promoted()) < rank(right.promoted()) ? right.promoted() : left.promoted();
}

} // namespace umatscope::syntax
