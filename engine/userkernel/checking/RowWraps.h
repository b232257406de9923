#pragma once

#include "engine/userkernel/instrument/InstrumentedKernel.h"

namespace umatscope {

// Where an image's rows have no gaps, a read beyond the end of a row stays inside the buffer. It shows by comparing two
// neighbouring work-items near a border: they write side by side, and their reads follow each other in memory as
// everywhere else, but lie in different rows. A kernel that clamps, mirrors or repeats its border breaks that sequence.

struct RowWrap {
    std::size_t site = 0;
    /// The work-item's place in reading order.
    std::size_t index = 0;
    /// The kernel's argument that it reads.
    std::size_t argument = 0;
};

/// Reads the row sums of a copy's last launch.
std::vector<RowWrap> rowWrapsOf(const InstrumentedKernel& kernel);

} // namespace umatscope
