#pragma once

#include "engine/ops/Values.h"
#include "engine/trace/Launch.h"

#include <limits>
#include <set>

namespace umatscope {

// A dry run follows one work-item through a kernel's text, on the host and without any pixels. Its findings only guide
// the guess about the kernel's arguments, so it passes over whatever it cannot follow.

struct DryLaunch {
    WorkItem item{};
    NdRange::Sizes global{1, 1, 1};
    NdRange::Sizes local{1, 1, 1};
    /// Of every image2d_t.
    WorkSize size;
    /// Of scalars, lanes and defines. For a pointer it is what all entries hold, and any other pointer holds pixels.
    NamedNumbers values;
};

/// The bytes of a buffer that were accessed. An image2d_t counts as packed rows of one byte for each pixel.
struct Reach {
    double first = std::numeric_limits<double>::infinity();
    double end = -std::numeric_limits<double>::infinity();
    bool isInText = false;
    /// The work-item gets to such an access. Only then do the accesses in branches that it skips not count.
    bool isReached = false;

    bool isKnown() const { return first < end; }
};

struct Footprint {
    Reach reads;
    Reach writes;
    bool isReadFirst = false;
    bool isAtomic = false;
    /// An index is made from pixels.
    bool followsPixels = false;
    /// The bytes of the widest access.
    double widest = 0;
    /// Such as "read_imagef".
    std::string imageFunction;

    const Reach& main() const { return writes.isInText ? writes : reads; }
};

/// What the arithmetic on pixels says about their format.
struct PixelClues {
    /// It does more with pixels than to move them.
    bool computes = false;
    /// Green or blue goes into another channel.
    bool mixesColours = false;
    /// Bytes are shifted out of a pixel, or into one.
    bool unpacksBytes = false;
    bool packsBytes = false;
    /// A pixel meets a number that only makes sense if white is 1.
    bool expectsUnitRange = false;
    /// Where the samples lay that were called red and blue.
    std::optional<double> redPlace;
    std::optional<double> bluePlace;
};

struct DryTrace {
    std::map<std::string, Footprint> pointers;
    /// The number that a scalar argument was first compared with, small ones aside.
    NamedNumbers comparedWith;
    /// One more than the highest axis that a work-item function was asked for.
    std::size_t dimensions = 0;
    /// The axes for which it asks about its group.
    std::array<bool, 3> mindsGroup{};
    std::set<std::string> calls;
    /// Of its first array of two dimensions in local memory.
    std::optional<WorkSize> tile;
    PixelClues clues;
};

} // namespace umatscope
