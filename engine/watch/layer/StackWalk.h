#pragma once

#include <cstdint>
#include <string>

namespace umatscope {

/// What the symbols say of one return address.
struct Place {
    bool isInOpenCv = false;
    /// Empty unless it is a function in cv::.
    std::string function;
};

/// The stack from a call of OpenCL to the first frame beyond OpenCV. Going further would be slow under Python.
struct Walk {
    /// Null where no cv:: function has a symbol.
    const Place* outermost = nullptr;
    const Place* calledByOutermost = nullptr;
    /// Where the outermost function was called from.
    std::uintptr_t site = 0;
    /// A hash of the return addresses within OpenCV.
    std::uint64_t path = 0;
};

Walk walkStack();

/// Call both around a fork, the second in either process.
void lockPlaces();
void unlockPlaces();

} // namespace umatscope
