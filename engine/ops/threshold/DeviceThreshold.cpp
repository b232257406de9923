#include "engine/ops/threshold/DeviceThreshold.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Kernel.h"
#include "engine/ops/TypeNames.h"
#include "kernels/Sources.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

/// Thresh, maxval and the lowest value as T1. kernels/threshold.cl explains the lowest value that is one too high.
std::array<KernelArg, 3> constantsFor(Depth depth, const ThresholdParams& params) {
    return visitDepth(depth, [&]<class T>(T) {
        const SampleParams<T> sample(params);
        const auto lowest = static_cast<T>(std::numeric_limits<T>::lowest() + (sample.allAbove ? 1 : 0));
        return std::array{KernelArg::Constant(sample.thresh), KernelArg::Constant(sample.maxval),
                          KernelArg::Constant(lowest)};
    });
}

WorkSize globalSize(const Shape& shape, const LaunchConfig& launch) {
    return {divideUp(shape.rowSamples(), launch.vectorWidth), divideUp(shape.height, launch.stride)};
}

} // namespace

BuildOptions thresholdOptions(const DeviceInfo& device, Depth depth, ThresholdType type, const LaunchConfig& launch) {
    BuildOptions options{fmt::format("-D {}", defineName(type)), "-D T=" + openClType(depth, launch.vectorWidth),
                         "-D T1=" + openClType(depth), fmt::format("-D STRIDE_SIZE={}", launch.stride)};
    if (device.hasFp64)
        options.emplace_back("-D DOUBLE_SUPPORT");
    return options;
}

void launchThreshold(Program& program, const UMat& src, const UMat& dst, const ThresholdParams& params,
                     const LaunchConfig& launch) {
    const auto [thresh, maxval, lowest] = constantsFor(src.shape().depth, params);
    Kernel kernel(program, "threshold",
                  "src src_step src_offset dst dst_step dst_offset rows cols thresh maxval lowest");
    kernel.args(KernelArg::ReadOnlyNoSize(src), KernelArg::WriteOnly(dst, launch.vectorWidth), thresh, maxval, lowest);
    // The default is only a wish, where any other size is the user's or the tuner's question.
    const bool isDefault = launch.local == defaultLaunch(src.device().info(), src.shape().depth).local;
    kernel.run(globalSize(dst.shape(), launch),
               isDefault ? WorkSize{std::min(launch.local.x, kernel.groupLimit()), 1} : launch.local);
}

void threshold(ProgramCache& cache, const UMat& src, UMat& dst, const ThresholdParams& params, LaunchConfig launch) {
    dst.create(src.shape());
    while (!src.allowsVectors(launch.vectorWidth) || !dst.allowsVectors(launch.vectorWidth))
        launch.vectorWidth /= 2;

    const BuildOptions options = thresholdOptions(src.device().info(), src.shape().depth, params.type, launch);
    const auto program = cache.get(src.device(), {"threshold", kernels::threshold}, options);
    launchThreshold(*program, src, dst, params, launch);
}

} // namespace umatscope
