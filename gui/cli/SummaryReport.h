#pragma once

#include "gui/core/text/WatchText.h"

namespace umatscope {

// What `watch` and `summary` print. `before` is the run to compare with, or null.

/// The frames, the lines and the findings. `layerUse` is as for remarksOn.
QString summaryText(const Summary& summary, const RunBefore* before, std::optional<LayerUse> layerUse);

/// One JSON object for the frames, one for each line and one for each finding.
std::vector<std::string> summaryJson(const Summary& summary, const RunBefore* before);

} // namespace umatscope
