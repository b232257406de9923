#pragma once

#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

/// Which work-item of a plan's last pass stands for which pixels of its result. For a captured launch that is a guess
/// from the sizes: work-items lie in reading order, and share the picture evenly.
class ItemGrid {
public:
    /// `capture` is null unless the plan replays one.
    ItemGrid(const KernelPlan& plan, const Capture* capture);

    const Shape& shape() const { return m_shape; }
    WorkItem itemAt(int x, int y) const;
    /// It can lie beyond the picture.
    Rect areaOf(WorkItem item) const;

private:
    Shape m_shape;
    /// The samples across and the rows down for each work-item.
    WorkSize m_item;
    WorkItem m_first{};
    bool m_isFlat = false;
    bool m_isSwapped = false;
};

} // namespace umatscope
