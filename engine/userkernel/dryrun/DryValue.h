#pragma once

#include "engine/userkernel/dryrun/DryTrace.h"

#include <cmath>

namespace umatscope {

/// What a dry run knows of a value. Vectors have at most four lanes here.
struct DryValue {
    struct Lane {
        /// NaN if it is unknown. A pixel counts as white, and a pointer counts its bytes.
        double number = NAN;
        /// The bits 0 to 3 are the channels that it is made from, and `sample` stands for a pixel of one lane.
        unsigned origins = 0;
        /// The byte of its buffer that a pixel came from.
        double place = NAN;
    };
    static constexpr unsigned sample = 16;
    static constexpr double white = 255;

    std::array<Lane, 4> lanes;
    bool isWhole = true;
    bool isVector = false;
    bool isArray = false;
    /// The kernel's argument that it points into, or whose value it has but for a small sum.
    std::string_view argument;
    /// Of a pointer into an argument: the bytes of an element and of its lanes.
    double elementBytes = 0;
    double laneBytes = 0;

    static DryValue of(double number, bool isWhole = true);
    static DryValue ofLane(const Lane& lane, bool isWhole);

    double number() const { return lanes[0].number; }
    bool isPointer() const { return elementBytes > 0; }
    bool isOfPixels() const { return lanes[0].origins != 0; }
    /// Nothing if it is unknown or depends on pixels.
    std::optional<bool> truth() const;
    DryValue converted(bool toWhole) const;
};

/// The result of a binary operator, or of "min" or "max".
DryValue combine(std::string_view sign, const DryValue& left, const DryValue& right, PixelClues& clues);

/// The result of a built-in function that touches no memory.
DryValue applyFunction(std::string_view name, const std::vector<DryValue>& arguments, PixelClues& clues);

} // namespace umatscope
