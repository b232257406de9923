#pragma once

#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

/// Runs the kernel as another text would bind it, and tells whether it then stays within its buffers and writes nearly
/// all pixels.
using BindingTrial = std::function<bool(const std::string& text)>;

/// For a kernel that has left its buffers or most of its result unwritten: the binding that is the likely cause, in
/// sentences. A line is only offered if `works` has confirmed it. It is empty if the kernel's form left nothing to
/// guess.
std::string likelyCause(const KernelPlan& plan, const std::string& text, const BindingTrial& works);

} // namespace umatscope
