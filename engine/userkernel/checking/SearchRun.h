#pragma once

#include "engine/userkernel/instrument/InstrumentedKernel.h"

namespace umatscope {

/// In the helper process: launches a copy of the kernel that reports the mistakes of all its work-items. Throws Error
/// if no such copy can be made.
SearchResult runSearch(const HelpedRun& run, const InstrumentedKernel::Stage& stage);

/// The reports of a copy's last launch, in words.
std::vector<Sighting> sightingsOf(const InstrumentedKernel& kernel);

} // namespace umatscope
