#pragma once

#include "engine/watch/profile/Line.h"

#include <QString>

namespace umatscope {

// What we know of OpenCV's functions. tests/data/programs/remedied.py follows each of these remedies.

struct Advice {
    /// Empty where nothing is known beyond what the record shows.
    QString cause;
    QString remedy;
};

Advice adviceOnFallback(const Line& line);
QString remedyForMapping(const Line& line);

} // namespace umatscope
