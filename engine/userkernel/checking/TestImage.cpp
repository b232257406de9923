#include "engine/userkernel/checking/TestImage.h"

#include "engine/base/Memory.h"
#include "engine/ops/mask/HostMask.h"
#include "engine/userkernel/UserKernelOperation.h"

#include <fmt/format.h>

#include <cstring>
#include <random>

namespace umatscope {
namespace {

/// Smaller images would fail the usual single reflection at a border.
constexpr WorkSize smallestTestImage{37, 21};

KernelPlan shrunk(KernelPlan plan, WorkSize local, std::size_t granule) {
    const std::size_t groupWidth = divideUp(local.x * plan.samplesPerItem(), plan.result.channels);
    const auto width = static_cast<int>(roundUp(std::max(smallestTestImage.x, groupWidth + 3) | 1U, granule));
    const auto height = static_cast<int>(std::max(smallestTestImage.y, local.y * plan.item.y + 3) | 1U);
    // A source of a size of its own, such as a template, stays as it is.
    for (auto& [name, shape] : plan.further) {
        if (shape.width == plan.input.width && shape.height == plan.input.height)
            shape = {width, height, shape.channels, shape.depth};
    }
    plan.input.width = plan.result.width = width;
    plan.input.height = plan.result.height = height;
    return plan;
}

/// Pixels from all over the real image, so that each differs from its neighbours and a mask stays one. A flat image
/// would hide every mistake, and gives way to noise.
Image scatteredFrom(const Image& real, const Shape& shape, unsigned seed) {
    if (shape == real.shape())
        return real;
    std::minstd_rand dice(seed);
    Image image(shape);
    for (int y = 0; y < shape.height; ++y) {
        for (int x = 0; x < shape.width; ++x) {
            const std::byte* row = real.rowData(static_cast<int>(dice() % real.height()));
            std::memcpy(image.rowData(y) + x * shape.pixelBytes(), row + dice() % real.width() * shape.pixelBytes(),
                        shape.pixelBytes());
        }
    }
    const Range held = finiteRange(image);
    const Range extremes = shape.depth == Depth::U8 && !maskValueOf(real) ? limits(Depth::U8) : finiteRange(real);
    visitDepth(shape.depth, [&]<class T>(T) {
        for (int y = 0; held.lowest == held.highest && y < shape.height; ++y)
            std::ranges::generate(image.row<T>(y), [&] { return saturate<T>(static_cast<double>(dice() % 256)); });
        // A table that is one entry short fails only on these.
        std::ranges::fill(image.row<T>(shape.height / 2).first(shape.channels), saturate<T>(extremes.lowest));
        std::ranges::fill(image.row<T>(shape.height / 2).last(shape.channels), saturate<T>(extremes.highest));
    });
    return image;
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

TestImage::TestImage(const HelpedKernel& kernel, const HelperReply& described, WorkSize local, std::size_t granule)
    : m_realShape(kernel.job.plan.result), m_plan(shrunk(kernel.job.plan, local, granule)), m_found(described.found),
      m_grid(m_plan, nullptr) {
    m_found.local = local;
    const NamedImages further = kernel.call.step.values.find(key::input).value_or(NamedImages());
    for (const BoundArgument& argument : m_found.arguments) {
        if (argument.gets < BoundArgument::Gets::Result)
            m_sources[argument.name] = scatteredFrom(further.contains(argument.name) ? further.at(argument.name).image
                                                                                     : kernel.call.input.onHost(),
                                                     argument.shapeIn(m_plan), m_sources.size() + 1);
    }
    for (const ResultBuffer& table : described.buffers)
        m_tables[table.name] = table.bytes;
}

std::string TestImage::sizeText() const {
    return fmt::format("{} x {}", shape().width, shape().height);
}

LaidOut TestImage::layOut(const TestImageLayout& layout) const {
    using Gets = BoundArgument::Gets;
    Arrangement arranged(m_plan, m_found, layout.place);
    LaidOut laid{{std::move(arranged.launch)}, std::move(arranged.holdings)};
    for (const Holding& holding : laid.holdings) {
        const std::size_t index = laid.trial.launch.buffers.size();
        const BoundArgument& argument = holding.argument;
        laid.trial.launch.buffers.push_back(
            {argument.gets < Gets::Result ? holding.pack(m_sources.at(argument.name), layout.aroundSources)
             : argument.gets == Gets::Table
                 ? m_tables.at(argument.name)
                 : std::string(holding.bytes, static_cast<char>(argument.gets == Gets::Result ? layout.inResult : 0))});
        if (argument.gets < Gets::Result)
            laid.trial.readOnly.push_back(index);
        std::size_t end = 0;
        for (int y = 0; argument.isImage() && !holding.isImageObject() && y <= holding.shape.height; ++y) {
            const std::size_t start = y < holding.shape.height ? holding.offset + y * holding.step : holding.bytes;
            if (start > end + 1)
                laid.trial.fences.push_back({index, end, start - end});
            end = start + holding.shape.rowBytes();
        }
    }
    return laid;
}

std::vector<Rect> TestImage::areasOf(const std::set<WorkItem>& items) const {
    std::vector<Rect> small;
    // Work-items come column by column, so those below each other join, and then equal columns do.
    for (const WorkItem& item : items) {
        const Rect area = m_grid.areaOf(item);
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
