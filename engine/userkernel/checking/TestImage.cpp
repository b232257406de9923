#include "engine/userkernel/checking/TestImage.h"

#include "engine/base/Memory.h"
#include "engine/userkernel/binding/PassSizes.h"

#include <fmt/format.h>

#include <cstring>
#include <random>

namespace umatscope {
namespace {

/// Smaller images would fail the usual single reflection at a border.
constexpr WorkSize smallestTestImage{37, 21};

KernelPlan shrunk(const KernelPlan& plan, std::size_t granule) {
    const BoundPass& pass = plan.passes.back();
    const NdRange::Sizes local = PassSizes(plan, pass).local();
    const bool isSwapped = pass.order == BoundPass::Order::Swapped;
    const bool isFlat = pass.order == BoundPass::Order::Flat;
    const WorkSize group{
        std::max<std::size_t>(1, divideUp(local.at(isSwapped ? 1 : 0) * pass.item.x, plan.result.channels)),
        std::max<std::size_t>(1, isFlat ? 1 : local.at(isSwapped ? 0 : 1) * pass.item.y)};
    const bool needsWholeGroups = pass.fit == BoundPass::Fit::Exact && pass.isLocalFixed;
    const WorkSize size = needsWholeGroups
                              ? WorkSize{roundUp(smallestTestImage.x, group.x),
                                         roundUp(smallestTestImage.y, isFlat && pass.item.x == 0 ? local[0] : group.y)}
                              : WorkSize{roundUp(std::max(smallestTestImage.x, isFlat ? 0 : group.x + 3) | 1U, granule),
                                         std::max(smallestTestImage.y, group.y + 3) | 1U};
    return plan.resized(size);
}

/// The start and the length of what a stretch of a small side becomes on the real one. What lies beyond the small side
/// marks the real one's last pixel.
std::pair<int, int> stretched(int start, int length, int small, int real) {
    const auto moved = [&](int place) {
        return std::clamp(place <= small / 2 ? place : place + real - small, 0, real);
    };
    const int first = std::min(moved(start), real - 1);
    return {first, std::max(1, moved(start + length) - first)};
}

} // namespace

TestImage::TestImage(HelpedKernel& kernel, std::size_t granule)
    : m_realShape(kernel.job.plan.result), m_plan(shrunk(kernel.job.plan, granule)), m_grid(m_plan, nullptr) {
    kernel.job.size = {static_cast<std::size_t>(shape().width), static_cast<std::size_t>(shape().height)};
    m_contents = kernel.ask(HelperJob::Kind::Sample).contents;
}

std::string TestImage::sizeText() const {
    return fmt::format("{} x {}", shape().width, shape().height);
}

LaidOut TestImage::layOut(const TestImageLayout& layout) const {
    using Gets = BoundArgument::Gets;
    Arrangement arranged(m_plan, pass(), layout.place);
    LaidOut laid{{std::move(arranged.launch)}, std::move(arranged.holdings)};
    laid.trial.aroundSources = layout.aroundSources;
    for (const Holding& holding : laid.holdings) {
        const std::size_t index = laid.trial.launch.buffers.size();
        const BoundArgument& argument = holding.argument;
        const Holding packed{Placing::packed(holding.shape), {}, holding.shape};
        laid.trial.launch.buffers.push_back(
            {argument.takesPixels() ? holding.pack(packed.unpack(m_contents.at(index)), layout.aroundSources)
             : argument.isImage()
                 ? std::string(holding.bytes, static_cast<char>(argument.startsAsZeros ? 0 : layout.inResult))
                 : m_contents.at(index)});
        if (argument.gets < Gets::Result)
            laid.trial.readOnly.push_back(index);
    }
    return laid;
}

std::vector<Rect> TestImage::areasOf(const SearchResult& result) const {
    std::set<WorkItem> items;
    for (std::size_t index = 0; index < result.marks.size(); ++index) {
        if (result.marks[index] != 0)
            items.insert(itemAtIndex(index, result.sizes, result.first));
    }
    return areasOf(items);
}

std::vector<Rect> TestImage::areasOf(const std::set<WorkItem>& items) const {
    std::vector<Rect> small;
    // Work-items come column by column, so those below each other join, and then equal columns do.
    for (const WorkItem& item : items) {
        Rect area = m_grid.areaOf(item);
        area.y %= pass().order == BoundPass::Order::Flat ? shape().height : INT_MAX;
        if (!small.empty() && small.back().x == area.x && small.back().y + small.back().height == area.y)
            small.back().height += area.height;
        else
            small.push_back(area);
    }
    std::vector<Rect> areas;
    for (const Rect& area : small) {
        const auto [x, width] = stretched(area.x, area.width, shape().width, m_realShape.width);
        const auto [y, height] = stretched(area.y, area.height, shape().height, m_realShape.height);
        const auto left = std::ranges::find_if(areas, [x = x, y = y, height = height](const Rect& other) {
            return other.y == y && other.height == height && other.x <= x && other.x + other.width >= x;
        });
        if (left != areas.end())
            left->width = std::max(left->width, x + width - left->x);
        else
            areas.push_back({x, y, width, height});
    }
    return areas;
}

} // namespace umatscope
