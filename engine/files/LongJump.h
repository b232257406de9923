#pragma once

#include <csetjmp>

namespace umatscope {

/// Runs `calls` into a C library that reports errors by `longjmp` to `target`, and tells whether they returned.
/// The jump skips destructors, so `calls` must create no object that has one.
template <class Calls>
bool returnsNormally(std::jmp_buf& target, const Calls& calls) {
    if (setjmp(target) != 0)
        return false;
    calls();
    return true;
}

} // namespace umatscope
