#pragma once

#include "engine/chain/Report.h"
#include "gui/model/code/Listing.h"

namespace umatscope {

// OpenCV code for one step of a run. The program has the variables `image`, `mask`, which holds 0 and 255, and
// `result`. Each throws Error for a step that it cannot express.

/// Changes `image`.
void addPreparation(Listing& code, const StepReport& done);

/// Where a selection has left what it made.
enum class Made : bool { Mask, Result };
Made addSelection(Listing& code, const Report& report);

/// Both take `mask`.
void addCleaning(Listing& code, const Step& step);
void addCounting(Listing& code, const Step& step);

/// Keeps those objects of `mask` for which `keep` is set. `labels` must be there.
void addKeeping(Listing& code);

[[noreturn]] void refuseCode(const std::string& what);

/// The names of a depth, such as "np.uint8" and "cv2.CV_8U".
std::vector<std::string> typeNames(Depth depth);

} // namespace umatscope
