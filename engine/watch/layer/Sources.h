#pragma once

#include "engine/watch/layer/Objects.h"

#include <span>

namespace umatscope {

/// A text that builds that program in one step. Empty if it came from a binary.
std::string sourceOf(cl_program program);

/// The source with the text of each of those headers in place of its first #include.
std::string withHeaders(cl_program program, std::span<const cl_program> headers, const char* const* names);

/// What is known of a program that is linked from those. Defines that not all parts share move into the text.
KnownProgram linkedFrom(std::span<const cl_program> parts);

} // namespace umatscope
