#pragma once

#include "engine/Report.h"

namespace umatscope {

/// The pixels of a run's picture that differ from the host version of `source`. It needs no device.
std::size_t countHostDifferences(const Image& source, const Outcome& outcome);

} // namespace umatscope
