#pragma once

#include "engine/files/ImageSource.h"
#include <array>

namespace umatscope {

/// A grey sample that is computed when it is opened: bright cells on an unevenly lit, noisy ground.
struct LargeSample {
    int megapixels;
    int width;
    int height;

    /// Such as ":/samples/cells-24mp".
    Path path() const;
    /// Whether the free memory holds it with its results.
    bool fits() const;
    ImageSource open() const;

    /// Null if the path names none.
    static const LargeSample* at(const Path& path);
};

inline constexpr std::array<LargeSample, 3> largeSamples{{{24, 6000, 4000}, {268, 16384, 16384}, {1000, 40000, 25000}}};

} // namespace umatscope
