#pragma once

#include "engine/userkernel/binding/ItemGrid.h"
#include "engine/userkernel/checking/Sighting.h"

namespace umatscope {

/// The work-items of one launch that made a mistake, and where they lie on its picture.
class WrongItems {
public:
    /// `pass` counts the passes of the step, from 0.
    WrongItems(const SearchResult& result, const ItemGrid& grid, std::size_t pass);

    std::size_t pass() const { return m_pass; }
    /// Those of its pixels that lie on the picture, or else the nearest one.
    Rect areaOf(const WorkItem& item) const;
    /// The one that follows in reading order, or that goes before. At one end it goes on at the other.
    WorkItem next(const std::optional<WorkItem>& from, bool goesBack) const;
    /// They cover all wrong pixels, and more if those are too scattered for a few thousand rectangles.
    std::vector<Rect> areas() const;

private:
    std::string m_marks;
    NdRange::Sizes m_sizes;
    WorkItem m_first;
    ItemGrid m_grid;
    std::size_t m_pass;
};

} // namespace umatscope
