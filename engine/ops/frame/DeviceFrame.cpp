#include "engine/ops/frame/DeviceFrame.h"

#include "engine/ocl/Kernel.h"
#include "engine/ops/TypeNames.h"
#include "kernels/Sources.h"

namespace umatscope {
namespace {

BuildOptions optionsFor(Depth depth) {
    BuildOptions options{"-D T1=" + openClType(depth), depth == Depth::F64 ? "-D REAL=double" : "-D REAL=float"};
    options.emplace_back(depth == Depth::U8 ? "-D SHOW_BYTES" : isFloat(depth) ? "-D SHOW_FLOATS" : "-D SHOW_INTEGERS");
    if (depth == Depth::F64)
        options.emplace_back("-D DOUBLE_SUPPORT");
    return options;
}

/// The value that is black, and half of the distance to white.
std::array<KernelArg, 2> rangeArguments(const Range& range, Depth depth) {
    const double halfSpan = range.highest / 2 - range.lowest / 2;
    return {visitDepth(depth, [&]<class T>(T) { return KernelArg::Constant(saturate<T>(range.lowest)); }),
            depth == Depth::F64 ? KernelArg::Constant(halfSpan) : KernelArg::Constant(saturate<float>(halfSpan))};
}

} // namespace

/// The host works out which image pixels belong to each column and row, so that both renderers agree exactly.
const cl::Buffer& DeviceFrame::spansFor(const Device& device, const FrameGeometry& geometry) {
    if (m_spanned == geometry)
        return m_spans.reserve(device, 1);
    std::vector<cl_int2> spans;
    for (const auto& [axis, length] :
         {std::pair{geometry.horizontal, geometry.width}, {geometry.vertical, geometry.height}}) {
        for (int pixel = 0; pixel < length; ++pixel) {
            spans.push_back(axis.scale < 1 && !geometry.isSampled
                                ? cl_int2{{axis.begin(pixel), axis.end(pixel)}}
                                : cl_int2{{axis.centre(pixel), axis.centre(pixel) + 1}});
        }
    }
    m_spanned.reset();
    const cl::Buffer& buffer = m_spans.filled(device, std::as_bytes(std::span(spans)));
    m_spanned = geometry;
    return buffer;
}

void DeviceFrame::render(ProgramCache& cache, const Scene& scene, const FrameGeometry& geometry,
                         const PerPicture<const UMat*>& pictures, UMat& frame) {
    const Device& device = frame.device();
    const Depth depth = pictures[scene.front().layer.picture]->shape().depth;
    const std::string source = std::string(kernels::prelude).append(kernels::frame);
    const auto program = cache.get(device, {"frame", source}, optionsFor(depth));

    Kernel kernel(
        *program, "frame",
        "src src_step src_offset channels result against marked_step marked_channels tint has_against black half_span");
    for (const auto& [layer, area] : scene) {
        const UMat& shown = *pictures[layer.picture];
        const UMat& result = layer.tint != 0 ? *pictures[Picture::Result] : shown;
        const UMat& noDataMask = layer.showsNoData ? *pictures[Picture::NoDataMask] : shown;
        const auto [black, halfSpan] = rangeArguments(layer.range, depth);
        kernel.args(KernelArg::ReadOnlyNoSize(shown), shown.shape().channels, result.buffer(),
                    (layer.against ? *pictures[*layer.against] : result).buffer(), static_cast<int>(result.step()),
                    result.shape().channels, layer.tint, layer.against ? 1 : 0, black, halfSpan, frame.buffer(),
                    static_cast<int>(frame.step()), spansFor(device, geometry), geometry.width, area.x, area.y,
                    area.width, area.height, noDataMask.buffer(), static_cast<int>(noDataMask.step()),
                    layer.showsNoData ? noDataColour : 0U);
        kernel.run({static_cast<std::size_t>(area.width), static_cast<std::size_t>(area.height)},
                   WorkSize{std::min<std::size_t>(64, kernel.groupLimit()), 1});
    }
}

} // namespace umatscope
