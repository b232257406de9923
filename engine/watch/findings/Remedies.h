#pragma once

#include "engine/watch/profile/Line.h"

namespace umatscope {

// What we know of OpenCV's functions. tests/data/programs/remedied.py follows each of these remedies.

struct Advice {
    /// Empty where nothing is known beyond what the record shows.
    std::string cause;
    std::string remedy;
};

Advice adviceOnFallback(const Line& line);
std::string remedyForMapping(const Line& line);

} // namespace umatscope
