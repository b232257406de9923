#pragma once

#include "engine/watch/Messages.h"
#include <cstdint>
#include <string>

namespace umatscope {

/// What the symbols say of one return address.
struct Place {
    bool isInOpenCv = false;
    /// Empty unless it is a function in cv::.
    std::string function;
    /// It lies in a layer, the loader or the C library.
    bool isPlumbing = false;
    CodeAddress code;
};

/// The stack from a call of OpenCL to the first few frames beyond OpenCV.
struct Walk {
    /// Null where no cv:: function has a symbol.
    const Place* outermost = nullptr;
    const Place* calledByOutermost = nullptr;
    /// Where the outermost function was called from.
    std::uintptr_t site = 0;
    /// A hash of the return addresses within OpenCV.
    std::uint64_t path = 0;
    /// The frame through which OpenCV was entered has no symbol.
    bool isEntryHidden = false;
    /// As a CallStart has them. They are never freed.
    const std::string* callers = nullptr;
};

Walk walkStack();

/// Call both around a fork, the second in either process.
void lockPlaces();
void unlockPlaces();

} // namespace umatscope
