#include "engine/ops/local/DeviceLocal.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Kernel.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/TypeNames.h"
#include "kernels/Sources.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

bool slidesSums(Depth depth, LocalMethod method) {
    return !isFloat(depth) && method != LocalMethod::Gaussian;
}

/// How far along a row the kernels look. They make up for the rest of a window that is wider than the image.
int reachOf(const Shape& shape, const LocalParams& local) {
    const int radius = local.window / 2;
    const bool dropsPeriods = slidesSums(shape.depth, local.method) && usesSpread(local.method) && shape.width > 1;
    return dropsPeriods ? static_cast<int>(radius % (2LL * shape.width - 2)) : std::min(radius, shape.width - 1);
}

/// How kernels/local_common.cl divides an image.
struct Plan {
    std::size_t groupSize;
    int reach;
    std::size_t margin;
    std::size_t vectors;
    std::size_t bytesPerBand;
    std::size_t bands;

    Plan(const DeviceInfo& device, const Shape& shape, const LocalParams& local)
        : groupSize(device.prefersSerialWork() ? 1 : std::min<std::size_t>(256, device.maxWorkGroupSize)),
          reach(reachOf(shape, local)), margin(roundUp(reach + 1, 8)), vectors(divideUp(shape.width + 2 * margin, 8)),
          bytesPerBand(4 * vectors * 64 * shape.channels) {
        // Sliding sums start each band with a whole window, so they want few, tall bands.
        constexpr std::size_t scratchLimit = 128 << 20;
        const int wanted = device.computeUnits * (slidesSums(shape.depth, local.method) ? 2 : 4);
        bands = std::clamp<std::size_t>(scratchLimit / bytesPerBand, 1, std::min(wanted, shape.height));
    }

    /// Each kernel says what its steps are.
    Steps steps(const Shape& shape, const LocalParams& local) const {
        const auto bandRows = static_cast<std::int64_t>(divideUp(shape.height, bands));
        const auto trips = static_cast<std::int64_t>(divideUp(vectors, groupSize));
        if (slidesSums(shape.depth, local.method))
            return {static_cast<std::int64_t>(divideUp(std::min(local.window + 1, shape.height), 16)) + bandRows,
                    24 * trips};
        const auto roundsAlong = [&](int length) { return std::min<std::int64_t>(local.window, 2LL * length) + 12; };
        return {trips, roundsAlong(shape.height), static_cast<std::int64_t>(divideUp(shape.width, 8 * groupSize)),
                roundsAlong(shape.width), bandRows};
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
    std::vector<double> doubles = local.weights(src.shape().height);
    std::ranges::copy(local.weights(src.shape().width), std::back_inserter(doubles));
    const std::vector<float> floats(doubles.begin(), doubles.end());
    return m_weights.filled(src.device(), isFloat(src.shape().depth) ? std::as_bytes(std::span(doubles))
                                                                     : std::as_bytes(std::span(floats)));
}

void DeviceLocal::threshold(ProgramCache& cache, const UMat& src, UMat& dst, const ThresholdParams& output,
                            const LocalParams& local, const std::stop_token& stop) {
    const Device& device = src.device();
    const Shape& shape = src.shape();
    dst.create(shape);
    Plan plan(device.info(), shape, local);

    const bool slides = slidesSums(shape.depth, local.method);
    const std::string source = std::string(kernels::prelude)
                                   .append(kernels::local_common)
                                   .append(slides ? kernels::local_box : kernels::local_weighted);
    const auto build = [&] {
        return cache.get(device, {"local_threshold", source}, optionsFor(src, dst, output.type, local, plan));
    };
    auto program = build();
    // The local size is a build option here, and only the built kernel knows what it allows.
    while (program->entryPoint("local_threshold").groupLimit < plan.groupSize) {
        plan.groupSize = program->entryPoint("local_threshold").groupLimit;
        program = build();
    }

    const auto real = [&](double value) {
        return isFloat(shape.depth) ? KernelArg::Constant(value) : KernelArg::Constant(saturate<float>(value));
    };
    Kernel kernel(*program, "local_threshold",
                  "src src_step src_offset dst dst_step dst_offset rows cols radius offset k R maxval");
    const KernelArg maxval =
        visitDepth(shape.depth, [&]<class T>(T) { return KernelArg::Constant(saturate<T>(output.maxval)); });
    const cl::Buffer sums = m_sums.reserve(device, plan.bands * plan.bytesPerBand);
    const cl::Buffer weights = weightsFor(src, local);
    runInPieces(kernel, plan.steps(shape, local), stop, [&](std::int64_t first, std::int64_t end) {
        kernel.args(KernelArg::ReadOnlyNoSize(src), KernelArg::WriteOnly(dst, shape.channels), local.window / 2,
                    real(local.effectiveOffset(shape.depth, output.type)), real(local.k),
                    real(spreadScale(shape.depth)), maxval, plan.reach, static_cast<std::int32_t>(plan.margin),
                    static_cast<std::int32_t>(plan.vectors), sums, weights, first, end);
        return kernel.run({plan.bands * plan.groupSize, static_cast<std::size_t>(shape.channels)},
                          WorkSize{plan.groupSize, 1});
    });
}

} // namespace umatscope
