#pragma once

#include "engine/ops/mask/DeviceMask.h"
#include "engine/ops/objects/Objects.h"

namespace umatscope {

/// Which objects stay: those that have so many pixels of a kind.
struct SieveRule {
    enum class Counted : std::uint8_t { All, AtBorder, AtBorderOrNoData, AboveSeed };

    MaskRule mask;
    Connectivity connectivity = Connectivity::Edges;
    Counted counted = Counted::All;
    double seed = 0;
    std::uint32_t needed = 1;
    /// The others stay instead.
    bool keepsLacking = false;
    /// What is written where an object stays, and elsewhere.
    std::array<double, 2> outcomes{};
};

/// `noDataMask` can be empty.
Image hostSieve(const Image& src, const Image& noDataMask, const SieveRule& rule);
void deviceSieve(const DeviceCall& call, const SieveRule& rule);
/// For a mask that the device has just labelled. `stays` has 1 or 0 for each object, and is not empty.
void keepObjects(const DeviceCall& call, std::span<const std::uint32_t> stays);

} // namespace umatscope
