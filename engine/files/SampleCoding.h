#pragma once

#include "engine/image/Depth.h"

#include <cstddef>
#include <optional>
#include <span>

namespace umatscope {

/// How a TIFF row stores its samples, and how they become ours. Samples of whole bytes are in the machine's byte
/// order, as libtiff delivers them. Others are packed with the highest bit first.
struct SampleCoding {
    enum class Kind : std::uint8_t { Unsigned, Signed, Float };

    Kind kind = Kind::Unsigned;
    int bits = 8;
    /// Spread unsigned samples of under 8 bits over 0 to 255. Palette indices must not be.
    bool spread = true;
    /// Min-is-white: mirror integers within their range, and negate floats.
    bool invert = false;

    /// The depth that holds every such sample exactly. Throws if there is none.
    Depth depth() const;

    /// The sample that a stored value becomes. Nothing if no sample can be stored as that value.
    std::optional<double> shown(double stored) const;

    /// Whether the stored bytes already are samples of `depth()`.
    bool isVerbatim() const;
};

/// `count` samples: the one at `first`, and every `stride`-th after it.
struct SampleRun {
    std::size_t first = 0;
    std::size_t stride = 1;
    std::size_t count = 0;
};

/// Writes a run of `row` to every `outStride`-th sample from `out`. Throws if the row is too short for the run.
void unpackSamples(const SampleCoding& coding, std::span<const std::byte> row, const SampleRun& run, std::byte* out,
                   std::size_t outStride);

} // namespace umatscope
