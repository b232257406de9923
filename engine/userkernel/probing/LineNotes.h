#pragma once

#include "engine/userkernel/checking/Sighting.h"
#include "engine/userkernel/instrument/InstrumentLog.h"
#include "engine/userkernel/instrument/Site.h"
#include "engine/userkernel/probing/ProbeOrder.h"

#include <span>

namespace umatscope {

/// Puts the log of one work-item into words, with a note for each line that has a statement.
std::vector<LineNote> lineNotesOf(const std::vector<Site>& sites, std::span<const LogSlot> slots,
                                  std::span<const std::uint64_t> values, const std::vector<Sighting>& mistakes);

} // namespace umatscope
