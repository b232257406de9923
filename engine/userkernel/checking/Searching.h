#pragma once

#include "engine/userkernel/HelpedKernel.h"
#include "engine/userkernel/checking/CheckedKernel.h"

namespace umatscope {

/// Has a copy of the kernel look for its own mistakes, with the job's extents, in the job's trial or else in its real
/// launch. `where` names that, such as "the open image". It notes in `checked` all but the sightings, and gives no
/// sightings if the search cannot end.
SearchResult search(HelpedKernel& kernel, bool isOfTrial, const std::string& where, CheckedKernel& checked);

KernelProblem problemOf(const Sighting& sighting);

/// Calls `trials`, and notes in `checked` if one of its launches runs out of time.
void withinTime(CheckedKernel& checked, const std::string& what, const std::function<void()>& trials);

// What Check does for a kernel that is bound to an image, and for a capture.
CheckedKernel checkPasses(HelpedKernel& kernel);
CheckedKernel checkReplay(HelpedKernel& kernel);
/// The part of checkPasses that needs no copy of the kernel, and that allows it whole vectors and items.
std::vector<KernelProblem> quickCheckPasses(HelpedKernel& kernel);

} // namespace umatscope
