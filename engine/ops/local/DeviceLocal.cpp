#include "engine/ops/local/DeviceLocal.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Kernel.h"
#include "engine/ops/TypeNames.h"
#include "kernels/Sources.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

bool slidesSums(Depth depth, LocalMethod method) {
    return !isFloat(depth) && method != LocalMethod::Gaussian;
}

/// How kernels/local_common.cl divides an image.
struct Plan {
    std::size_t groupSize;
    std::size_t margin;
    std::size_t vectors;
    std::size_t bytesPerBand;
    std::size_t bands;

    Plan(const DeviceInfo& device, const Shape& shape, const LocalParams& local)
        : groupSize(device.kind == DeviceKind::Cpu ? 1 : std::min<std::size_t>(256, device.maxWorkGroupSize)),
          margin(roundUp(local.window / 2 + 1, 8)), vectors(divideUp(shape.width + 2 * margin, 8)),
          bytesPerBand(4 * vectors * 64 * shape.channels) {
        // Sliding sums start each band with a whole window, so they want few, tall bands.
        constexpr std::size_t scratchLimit = 128 << 20;
        const int wanted = device.computeUnits * (slidesSums(shape.depth, local.method) ? 2 : 4);
        bands = std::clamp<std::size_t>(scratchLimit / bytesPerBand, 1, std::min(wanted, shape.height));
    }
};

BuildOptions optionsFor(const UMat& src, const UMat& dst, ThresholdType type, const LocalParams& local,
                        const Plan& plan) {
    constexpr std::array defines{"-D LOCAL_MEAN", "-D LOCAL_GAUSSIAN", "-D LOCAL_NIBLACK", "-D LOCAL_SAUVOLA"};
    const Shape& shape = src.shape();
    BuildOptions options{defines.at(static_cast<std::size_t>(local.method)),
                         fmt::format("-D {}", defineName(type)),
                         "-D T1=" + openClType(shape.depth),
                         isFloat(shape.depth) ? "-D REAL=double" : "-D REAL=float",
                         fmt::format("-D CHANNELS={}", shape.channels),
                         fmt::format("-D GROUP={}", plan.groupSize)};
    if (shape.channels == 1 && src.allowsVectors(8) && dst.allowsVectors(8))
        options.emplace_back("-D ALIGNED");
    if (slidesSums(shape.depth, local.method))
        options.emplace_back(shape.depth == Depth::U8 && local.window < 4096 ? "-D SUM=uint" : "-D SUM=ulong");
    if (isFloat(shape.depth))
        options.insert(options.end(), {"-D FLOATS", "-D DOUBLE_SUPPORT"});
    return options;
}

} // namespace

const cl::Buffer& DeviceLocal::weightsFor(const UMat& src, const LocalParams& local) {
    if (slidesSums(src.shape().depth, local.method))
        return m_weights.reserve(src.device(), 1);
    const std::vector<double> doubles = local.weights();
    const std::vector<float> floats(doubles.begin(), doubles.end());
    return m_weights.filled(src.device(), isFloat(src.shape().depth) ? std::as_bytes(std::span(doubles))
                                                                     : std::as_bytes(std::span(floats)));
}

void DeviceLocal::threshold(ProgramCache& cache, const UMat& src, UMat& dst, const ThresholdParams& output,
                            const LocalParams& local) {
    const Device& device = src.device();
    const Shape& shape = src.shape();
    dst.create(shape);
    const Plan plan(device.info(), shape, local);

    const bool slides = slidesSums(shape.depth, local.method);
    const std::string source = std::string(kernels::prelude)
                                   .append(kernels::local_common)
                                   .append(slides ? kernels::local_box : kernels::local_weighted);
    const auto program = cache.get(device, {"local_threshold", source}, optionsFor(src, dst, output.type, local, plan));

    const auto real = [&](double value) {
        return isFloat(shape.depth) ? KernelArg::Constant(value) : KernelArg::Constant(saturate<float>(value));
    };
    Kernel kernel(*program, "local_threshold",
                  "src src_step src_offset dst dst_step dst_offset rows cols radius offset k R maxval");
    kernel.args(KernelArg::ReadOnlyNoSize(src), KernelArg::WriteOnly(dst, shape.channels), local.window / 2,
                real(local.effectiveOffset(shape.depth, output.type)), real(local.k), real(spreadScale(shape.depth)),
                visitDepth(shape.depth, [&]<class T>(T) { return KernelArg::Constant(saturate<T>(output.maxval)); }),
                static_cast<std::int32_t>(plan.margin), static_cast<std::int32_t>(plan.vectors),
                m_sums.reserve(device, plan.bands * plan.bytesPerBand), weightsFor(src, local));
    kernel.run({plan.bands * plan.groupSize, static_cast<std::size_t>(shape.channels)}, WorkSize{plan.groupSize, 1});
}

} // namespace umatscope
