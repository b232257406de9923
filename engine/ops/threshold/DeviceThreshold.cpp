#include "engine/ops/threshold/DeviceThreshold.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Kernel.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/TypeNames.h"
#include "engine/ops/threshold/OpenCvChoice.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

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

std::array<double, 3> thresholdConstants(Depth depth, const ThresholdParams& params) {
    return visitDepth(depth, [&]<class T>(T) {
        const SampleParams<T> sample(params);
        return std::array<double, 3>{1.0 * sample.thresh, 1.0 * sample.maxval,
                                     std::numeric_limits<T>::lowest() + (sample.allAbove ? 1.0 : 0.0)};
    });
}

namespace {

/// The default local size is only a wish, where any other is the user's or the tuner's question.
void queueLaunch(Kernel& kernel, const Shape& shape, const LaunchConfig& launch) {
    const bool isDefault = launch.local == defaultLaunch(kernel.device().info(), shape.depth).local;
    kernel.queued().run(globalSize(shape, launch),
                        isDefault ? WorkSize{std::min(launch.local.x, kernel.groupLimit()), 1} : launch.local);
}

void compileBindAndRun(ProgramCache& cache, const UMat& src, UMat& dst, const ThresholdParams& params,
                       const LaunchConfig& launch, bool asOpenCv) {

    BuildOptions options = thresholdOptions(src.device().info(), src.shape().depth, params.type, launch);
    if (const std::string vendor = asOpenCv ? openCvVendorOption(src.device().info()) : ""; !vendor.empty())
        options.push_back(vendor);
    const auto program = cache.get(src.device(), {"threshold", kernels::threshold}, options);

    Kernel kernel(*program, "threshold",
                  "src src_step src_offset dst dst_step dst_offset rows cols *thresh *maxval lowest");
    const std::array constants = thresholdConstants(src.shape().depth, params);
    visitDepth(src.shape().depth, [&]<class T>(T) {
        kernel.args(KernelArg::ReadOnlyNoSize(src), KernelArg::WriteOnly(dst, launch.vectorWidth),
                    static_cast<T>(constants[0]), static_cast<T>(constants[1]), static_cast<T>(constants[2]));
    });

    if (asOpenCv) {
        // OpenCV leaves the local size to the driver, and rounds the global one so that it has a choice.
        const WorkSize needed = globalSize(dst.shape(), launch);
        kernel.roundedTo({needed.x > 1 ? 256U : 1U, needed.y > 1 ? 8U : 1U}).run(needed, std::nullopt);
        return;
    }
    queueLaunch(kernel, dst.shape(), launch);
}

struct UnpaddedPair {
    std::optional<UMat> src;
    std::optional<UMat> dst;
};

} // namespace

void threshold(ProgramCache& cache, const UMat& src, UMat& dst, const ThresholdParams& params, LaunchConfig launch) {
    dst.create(src.shape());
    while (!src.allowsVectors(launch.vectorWidth) || !dst.allowsVectors(launch.vectorWidth))
        launch.vectorWidth /= 2;
    compileBindAndRun(cache, src, dst, params, launch, false);
}

void thresholdAtChosen(const DeviceCall& call, const ThresholdParams& params, const LaunchConfig& launch) {
    static const std::string source = std::string(kernels::threshold).append(kernels::threshold_chosen);
    const Depth depth = call.input.shape().depth;
    BuildOptions options = thresholdOptions(call.device().info(), depth, params.type, launch);
    options.emplace_back("-D THRESH_ON_DEVICE");
    const auto program = call.cache.get(call.device(), {"threshold", source}, options);
    Kernel kernel(*program, "threshold_chosen",
                  "src src_step src_offset dst dst_step dst_offset rows cols *thresh *maxval");
    kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst(), launch.vectorWidth),
                call.chosenOnDevice, sampleArgument(depth, params.maxval));
    queueLaunch(kernel, call.input.shape(), launch);
}

void thresholdAsOpenCv(const DeviceCall& call, const ThresholdParams& params, const LaunchConfig& launch) {
    const Shape& shape = call.src().shape();
    if (call.src().step() == shape.rowBytes()) {
        compileBindAndRun(call.cache, call.src(), call.dst(), params, launch, true);
        return;
    }
    auto& [src, dst] = call.states.get<UnpaddedPair>();
    if (!dst || dst->shape() != shape) {
        dst.reset();
        src = UMat::unpadded(call.device(), shape);
        dst = UMat::unpadded(call.device(), shape);
    }
    call.src().copyTo(*src);
    call.device().recorder().settle();
    compileBindAndRun(call.cache, *src, *dst, params, launch, true);
    dst->copyTo(call.dst());
}

} // namespace umatscope
