#include "engine/userkernel/instrument/Extents.h"

#include "engine/base/Memory.h"

#include <fmt/format.h>

namespace umatscope {

std::size_t granuleOf(const KernelPlan& plan, bool bearsPadding) {
    const BoundPass& pass = plan.passes.back();
    const bool isStepped = std::ranges::count(pass.arguments, BoundArgument::Gets::Step, &BoundArgument::gets) > 0;
    const std::size_t pixels = divideUp(plan.samplesAtOnce(pass), pass.shown.channels);
    if (plan.kind == KernelPlan::Kind::Threshold || (bearsPadding && plan.vectorWidth > 0))
        return plan.samplesAtOnce(pass);
    // OpenCV narrows its vectors until they divide the row.
    return bearsPadding || (!isStepped && pass.fit != BoundPass::Fit::RoundsUp) ? pixels
                                                                                : std::max(1, plan.vectorWidth);
}

std::vector<Extent> extentsOf(const std::vector<Holding>& holdings, std::size_t granule) {
    using Gets = BoundArgument::Gets;
    std::vector<Extent> extents;
    for (const Holding& holding : holdings) {
        const BoundArgument& argument = holding.argument;
        Extent& extent = extents.emplace_back(
            Extent{.bytes = holding.bytes,
                   .isReadOnly = argument.gets < Gets::Result,
                   .isWritten = argument.gets == Gets::Result || argument.gets == Gets::Buffer,
                   .startsUnset = argument.gets == Gets::Result && !argument.isInPlace && !argument.startsAsZeros});
        if (!argument.isImage()) {
            const std::size_t entries = holding.bytes / ValueType::of(argument.type).bytes();
            extent.description = fmt::format(
                "the {} of {}", entries == 1 ? "one entry" : fmt::format("{} entries", entries), argument.name);
            continue;
        }
        const Shape& shape = holding.shape;
        const int planes = argument.format.isPlanar ? argument.format.channels : 1;
        extent.description =
            fmt::format("{}, {} of {} x {}", argument.name, planes > 1 ? fmt::format("{} planes", planes) : "an image",
                        shape.width, shape.height / planes);
        if (argument.form == BoundArgument::Form::Packed) {
            extent.rowBytes = shape.rowBytes();
            extent.isPackedSource = extent.isReadOnly;
        }
        if (argument.form != BoundArgument::Form::Stepped)
            continue;
        extent.offset = holding.offset;
        extent.rowBytes = std::min(holding.step, roundUp(shape.rowSamples(), granule) * sampleBytes(shape.depth));
        extent.bytes = holding.step * (shape.height - 1) + extent.rowBytes;
        extent.step = extent.rowBytes < holding.step ? holding.step : 0;
    }
    return extents;
}

std::vector<Extent> extentsOf(const KernelPlan& plan, const Capture* capture) {
    if (capture == nullptr)
        return extentsOf(Arrangement(plan, plan.passes.back(), paddedPlacing).holdings, granuleOf(plan, false));
    std::vector<Extent> extents;
    extents.reserve(capture->buffers.size());
    for (const Capture::Buffer& buffer : capture->buffers)
        extents.push_back({.bytes = buffer.before.size(), .isWritten = !buffer.changed.empty()});
    return extents;
}

} // namespace umatscope
