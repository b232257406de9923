#pragma once

#include "engine/chain/KernelProblem.h"
#include "engine/userkernel/HelpedKernel.h"
#include "engine/userkernel/binding/Arrangement.h"
#include "engine/userkernel/binding/ItemGrid.h"

#include <set>

namespace umatscope {

/// A launch that was made up for a check, with what its buffers hold.
struct LaidOut {
    TrialLaunch trial;
    std::vector<Holding> holdings;
};

/// What to vary about a TestImage's buffers.
struct TestImageLayout {
    Arrangement::Placer place;
    /// What lies around a source, and in and around the result.
    std::uint8_t aroundSources = 0x85;
    std::uint8_t inResult = 0x85;
};

/// The last pass of a user's kernel on a small image of odd size, which ends within the second group each way. For a
/// kernel that needs whole groups it ends with them.
class TestImage {
public:
    /// The width is a multiple of `granule`.
    TestImage(HelpedKernel& kernel, std::size_t granule);

    const Shape& shape() const { return m_plan.result; }
    const BoundPass& pass() const { return m_plan.passes.back(); }
    const std::vector<BoundArgument>& arguments() const { return pass().arguments; }

    const ItemGrid& grid() const { return m_grid; }
    /// Such as "37 x 21".
    std::string sizeText() const;

    LaidOut layOut(const TestImageLayout& layout) const;

    /// Where those work-items would lie on the real picture: the edges keep their distance, and the middle stretches.
    std::vector<Rect> areasOf(const std::set<WorkItem>& items) const;
    /// The same for the work-items that a search on this image has marked.
    std::vector<Rect> areasOf(const SearchResult& result) const;

private:
    Shape m_realShape;
    KernelPlan m_plan;
    ItemGrid m_grid;
    /// Of each buffer before the launch. An image has packed rows here.
    std::vector<std::string> m_contents;
};

} // namespace umatscope
