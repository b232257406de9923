#pragma once

#include "engine/userkernel/probing/ProbeOrder.h"
#include "engine/userkernel/profiling/KernelCost.h"
#include "gui/look/Theme.h"

#include <map>

namespace umatscope {

/// What stands beside one line of the editor.
struct SideNote {
    QString text;
    /// Without one it is quiet.
    std::optional<Tone> tone;
    /// A bar goes before the text if this is not empty. Its share is that of the longest bar.
    QString barText;
    double barShare = 0;
    /// It takes the place of the text in the tooltip.
    QString details;
};

/// By their lines.
using SideNotes = std::map<int, SideNote>;

SideNotes sideNotesOf(const std::vector<LineNote>& notes);
/// A line of a function that several passes call has the numbers of the last.
SideNotes sideNotesOf(const std::vector<KernelCost>& costs);
/// The costliest finding has the strongest colour.
Tone toneOfFinding(const CostFinding& finding, const KernelCost& cost);

} // namespace umatscope
