#include "engine/userkernel/binding/ItemGrid.h"

#include "engine/base/Memory.h"
#include "engine/userkernel/binding/PassSizes.h"

namespace umatscope {

ItemGrid::ItemGrid(const KernelPlan& plan, const Capture* capture) : m_shape(plan.result) {
    if (capture == nullptr) {
        const BoundPass& pass = plan.passes.back();
        m_isFlat = pass.order == BoundPass::Order::Flat;
        m_isSwapped = pass.order == BoundPass::Order::Swapped;
        const NdRange::Sizes global = PassSizes(plan, pass).range().global;
        m_item = {pass.item.x > 0
                      ? pass.item.x
                      : divideUp(m_isFlat ? m_shape.samples() : m_shape.rowSamples(), global.at(m_isSwapped ? 1 : 0)),
                  pass.item.y > 0
                      ? pass.item.y
                      : divideUp(m_shape.height, std::max<std::uint64_t>(1, global.at(m_isSwapped ? 0 : 1)))};
        return;
    }
    const NdRange& range = capture->range;
    m_first = range.offset;
    m_isFlat = range.dimensions == 1;
    const std::size_t across = m_isFlat ? m_shape.pixels() : m_shape.width;
    const std::size_t pixels = divideUp(across, range.global[0]);
    // More work-items than pixels, even before the rounding to whole groups, means that each takes a sample.
    const bool takesSamples = range.global[0] >= across * m_shape.channels && m_shape.channels > 1;
    m_item = {plan.item.x * (takesSamples ? 1 : pixels * m_shape.channels),
              plan.item.y * (m_isFlat ? 1 : divideUp(m_shape.height, range.global[1]))};
}

WorkItem ItemGrid::itemAt(int x, int y) const {
    const std::size_t sample =
        static_cast<std::size_t>(x) * m_shape.channels + (m_isFlat ? y * m_shape.rowSamples() : 0);
    const WorkItem item{m_first[0] + sample / m_item.x, m_first[1] + (m_isFlat ? 0 : y / m_item.y), m_first[2]};
    return m_isSwapped ? WorkItem{item[1], item[0], item[2]} : item;
}

Rect ItemGrid::areaOf(WorkItem item) const {
    if (m_isSwapped)
        std::swap(item[0], item[1]);
    const std::size_t pixel = (item[0] - m_first[0]) * m_item.x / m_shape.channels;
    const auto whole = [](std::size_t number) { return static_cast<int>(std::min<std::size_t>(number, 1U << 30U)); };
    return {whole(m_isFlat ? pixel % m_shape.width : pixel),
            whole(m_isFlat ? pixel / m_shape.width : (item[1] - m_first[1]) * m_item.y),
            whole(divideUp(m_item.x, m_shape.channels)), whole(m_item.y)};
}

} // namespace umatscope
