#pragma once

#include "engine/chain/KernelProblem.h"
#include "engine/userkernel/Arrangement.h"
#include "engine/userkernel/HelpedKernel.h"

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

/// A user's kernel on a small image of odd size, which ends within the second group each way.
class TestImage {
public:
    /// `described` is the helper's answer to Describe. The width is a multiple of `granule`.
    TestImage(const HelpedKernel& kernel, const HelperReply& described, WorkSize local, std::size_t granule);

    const Shape& shape() const { return m_plan.result; }
    const std::vector<BoundArgument>& arguments() const { return m_found.arguments; }
    const ItemGrid& grid() const { return m_grid; }
    /// Such as "37 x 21".
    std::string sizeText() const;

    LaidOut layOut(const TestImageLayout& layout) const;

    /// Where those work-items would lie on the real picture: the edges keep their distance, and the middle stretches.
    std::vector<Rect> areasOf(const std::set<WorkItem>& items) const;

private:
    Shape m_realShape;
    KernelPlan m_plan;
    KernelFindings m_found;
    ItemGrid m_grid;
    std::map<std::string, Image> m_sources;
    std::map<std::string, std::string> m_tables;
};

} // namespace umatscope
