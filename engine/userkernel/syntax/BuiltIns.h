#pragma once

#include "engine/userkernel/syntax/Type.h"

#include <span>
#include <vector>

namespace umatscope::syntax {

// The types of what OpenCL C defines itself. Each is unknown for a name that it does not define.

/// For a number, a character or a string. Without `hasDoubles`, every real number is a float.
Type typeOfLiteral(std::string_view text, bool hasDoubles);
/// For a macro such as FLT_MAX.
Type typeOfConstant(std::string_view name, bool hasDoubles);
Type typeOfCall(std::string_view function, std::span<const Type> arguments);

/// The lanes that a name such as "xy", "s0F" or "odd" takes from a vector.
std::vector<std::size_t> lanesNamed(std::string_view name, std::size_t lanes);
/// The lanes in a name such as "vstore_half4_rte", or 1.
std::size_t lanesInName(std::string_view function);
/// Whether it is a function such as exp or sqrt, which costs many instructions.
bool isCostlyMath(std::string_view function);

} // namespace umatscope::syntax
