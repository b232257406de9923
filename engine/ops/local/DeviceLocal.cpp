#include "engine/ops/local/DeviceLocal.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/ocl/Kernel.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/Tiles.h"
#include "engine/ops/TypeNames.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

bool slidesSums(Depth depth, LocalMethod method) {
    return !isFloat(depth) && method != LocalMethod::Gaussian;
}

/// How far along a row the kernels look. They make up for the rest of a window that is wider than the image.
int reachOf(const Shape& shape, const LocalParams& local) {
    const int radius = local.window / 2;
    const bool dropsPeriods = slidesSums(shape.depth, local.method) && reflects(local.method) && shape.width > 1;
    return dropsPeriods ? static_cast<int>(radius % (2LL * shape.width - 2)) : std::min(radius, shape.width - 1);
}

/// How kernels/local/local_common.cl divides an image.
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

BuildOptions optionsFor(const UMat& src, const UMat& dst, ThresholdType type, const LocalParams& local) {

    const Shape& shape = src.shape();
    BuildOptions options{"-D LOCAL_" + raised(name(local.method)), fmt::format("-D {}", defineName(type)),
                         "-D T1=" + openClType(shape.depth), isFloat(shape.depth) ? "-D REAL=double" : "-D REAL=float",
                         fmt::format("-D CHANNELS={}", shape.channels)};

    if (shape.channels == 1 && src.allowsVectors(8) && dst.allowsVectors(8))
        options.emplace_back("-D ALIGNED");
    if (slidesSums(shape.depth, local.method))
        options.emplace_back(shape.depth == Depth::U8 && local.window < 4096 ? "-D SUM=uint" : "-D SUM=ulong");
    if (isFloat(shape.depth))
        options.insert(options.end(), {"-D FLOATS", "-D DOUBLE_SUPPORT"});
    return options;
}

constexpr const char* entry = "local_threshold";
constexpr std::string_view argumentNames =
    "src src_step src_offset dst dst_step dst_offset rows cols *radius *offset *k *R *maxval";

/// Has `launch` fill a buffer with each work-item's lowest sample and greatest variance, and puts each channel's there.
template <class Real>
void survey(ScratchBuffer& buffer, const UMat& src, std::size_t items, const std::function<void()>& launch) {
    const std::size_t channels = src.shape().channels;
    std::vector<Real> whole(2 * items * channels);
    for (std::size_t i = 0; i < whole.size(); i += 2)
        whole[i] = std::numeric_limits<float>::max();
    buffer.filled(src.device(), std::as_bytes(std::span(whole)));
    launch();
    const std::vector<Real> found = buffer.read<Real>(src.device(), whole.size());
    whole.resize(2 * channels);
    for (std::size_t item = 0; item < items * channels; ++item) {
        Real* own = &whole[2 * (item / items)];
        own[0] = std::min(own[0], found[2 * item]);
        own[1] = std::max(own[1], found[2 * item + 1]);
    }
    buffer.filled(src.device(), std::as_bytes(std::span(whole)));
}

} // namespace

struct DeviceLocal::Job {
    ProgramCache& cache;
    const UMat& src;
    const UMat& dst;
    const ThresholdParams& output;
    const LocalParams& local;
    const std::stop_token& stop;

    std::shared_ptr<Program> build(const std::string& source, const BuildOptions& more) const {
        BuildOptions options = optionsFor(src, dst, output.type, local);
        options.insert(options.end(), more.begin(), more.end());
        return cache.get(src.device(), {entry, source}, options);
    }

    /// Sets the arguments up to maxval, and then `rest`.
    template <class... Rest>
    void bind(Kernel& kernel, const Rest&... rest) const {
        const Depth depth = src.shape().depth;
        const auto real = [&](double value) { return sampleArgument(isFloat(depth) ? Depth::F64 : Depth::F32, value); };
        kernel.args(KernelArg::ReadOnlyNoSize(src), KernelArg::WriteOnly(dst, src.shape().channels), local.window / 2,
                    real(local.effectiveOffset(depth, output.type)), real(local.k), real(local.spreadScale(depth)),
                    sampleArgument(depth, output.maxval), rest...);
    }
};

const cl::Buffer& DeviceLocal::weightsFor(const UMat& src, const LocalParams& local) {
    if (slidesSums(src.shape().depth, local.method))
        return m_weights.reserve(src.device(), 1);
    std::vector<double> doubles = local.weights(src.shape().height);
    std::ranges::copy(local.weights(src.shape().width), std::back_inserter(doubles));
    const std::vector<float> floats(doubles.begin(), doubles.end());
    return m_weights.filled(src.device(), isFloat(src.shape().depth) ? std::as_bytes(std::span(doubles))
                                                                     : std::as_bytes(std::span(floats)));
}

bool DeviceLocal::runInTiles(const Job& job) {
    const Device& device = job.src.device();
    const bool isWeighted = job.local.method == LocalMethod::Gaussian;
    const int radius = job.local.window / 2;
    const std::optional<Tiles> tiles =
        isWeighted ? Tiles::of(job.src, job.dst, radius)
                   : Tiles::ofBox(job.src, job.dst, radius, usesSpread(job.local.method) ? 2 : 1);
    if (!tiles || (!isWeighted && job.src.shape().depth != Depth::U8))
        return false;
    const auto program = job.build(sourceOf({kernels::local_methods, kernels::border, kernels::tiles,
                                             kernels::local_common, kernels::local_tiles}),
                                   {tiles->option()});
    if (!tiles->canRun(*program, entry))
        return false;

    const std::vector<float> taps = tiles->weights(job.local.weights(job.local.window));
    const cl::Buffer weights =
        isWeighted ? m_weights.filled(device, std::as_bytes(std::span(taps))) : m_weights.reserve(device, 1);
    Kernel kernel(*program, entry, argumentNames);
    job.bind(kernel, 0, tiles->margin(), 0, m_sums.reserve(device, 1), weights, m_survey.reserve(device, 1),
             std::int64_t{0}, std::int64_t{0});
    if (isWeighted)
        tiles->runWeighted(kernel, job.stop);
    else
        tiles->runSliding(kernel, job.stop);
    return true;
}

void DeviceLocal::runInBands(const Job& job, bool surveys) {
    const Device& device = job.src.device();
    const Shape& shape = job.src.shape();
    Plan plan(device.info(), shape, job.local);
    const std::string source =
        sourceOf({kernels::local_methods, kernels::border, kernels::local_common,
                  slidesSums(shape.depth, job.local.method) ? kernels::local_box : kernels::local_weighted});
    const auto build = [&] {
        const std::string group = fmt::format("-D GROUP={}", plan.groupSize);
        return job.build(source, surveys ? BuildOptions{group, "-D SURVEY"} : BuildOptions{group});
    };
    auto program = build();
    // The local size is a build option here, and only the built kernel knows what it allows.
    while (program->entryPoint(entry).groupLimit < plan.groupSize) {
        plan.groupSize = program->entryPoint(entry).groupLimit;
        program = build();
    }

    Kernel kernel(*program, entry, argumentNames);
    const cl::Buffer sums = m_sums.reserve(device, plan.bands * plan.bytesPerBand);
    const cl::Buffer weights = weightsFor(job.src, job.local);
    const std::size_t items = plan.bands * plan.groupSize;
    const auto launch = [&] {
        runInPieces(kernel, plan.steps(shape, job.local), job.stop, [&](std::int64_t first, std::int64_t end) {
            job.bind(kernel, plan.reach, static_cast<std::int32_t>(plan.margin),
                     static_cast<std::int32_t>(plan.vectors), sums, weights, m_survey.reserve(device, 1), first, end);
            return kernel.run({items, static_cast<std::size_t>(shape.channels)}, WorkSize{plan.groupSize, 1});
        });
    };
    if (!surveys)
        launch();
    else if (isFloat(shape.depth))
        survey<double>(m_survey, job.src, items, launch);
    else
        survey<float>(m_survey, job.src, items, launch);
}

void DeviceLocal::threshold(ProgramCache& cache, const UMat& src, UMat& dst, const ThresholdParams& output,
                            const LocalParams& local, const std::stop_token& stop) {
    dst.create(src.shape());
    const Job job{cache, src, dst, output, local, stop};
    if (local.method == LocalMethod::Wolf)
        runInBands(job, true);
    if (!runInTiles(job))
        runInBands(job, false);
}

} // namespace umatscope
