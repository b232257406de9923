#include "engine/ops/histogram/DeviceHistogram.h"

#include "engine/ocl/Kernel.h"
#include "engine/ops/TypeNames.h"
#include "engine/ops/threshold/ThresholdParams.h"
#include "kernels/Sources.h"

#include <fmt/core.h>

#include <numeric>

namespace umatscope {
namespace {

/// How kernels/histogram.cl divides an image.
struct Plan {
    std::size_t groups;
    std::size_t groupSize;
    std::size_t partials;

    WorkSize global() const { return {groups * groupSize, 1}; }
    WorkSize local() const { return {groupSize, 1}; }
};

Plan planFor(const UMat& src) {
    const DeviceInfo& device = src.device().info();
    const Shape& shape = src.shape();
    const auto groups = [&](int wanted) { return static_cast<std::size_t>(std::min(wanted, shape.height)); };
    const bool narrow = Histogram::binsFor(shape.depth) == 256;
    if (device.kind != DeviceKind::Cpu)
        return {groups(device.computeUnits * 8), std::min<std::size_t>(256, device.maxWorkGroupSize), 8};
    const std::size_t serialGroups = groups(narrow ? device.computeUnits * 4 : std::min(device.computeUnits, 16));
    return {serialGroups, 1, serialGroups * (narrow ? 8 : 4)};
}

BuildOptions optionsFor(const DeviceInfo& device, Depth depth) {
    BuildOptions options{"-D T=" + openClType(depth, static_cast<int>(16 / sampleBytes(depth))),
                         "-D T1=" + openClType(depth), fmt::format("-D BINS={}", Histogram::binsFor(depth))};
    if (Histogram::isBinned(depth))
        options.insert(options.end(), {"-D BINNED", depth == Depth::F64 ? "-D REAL=double" : "-D REAL=float"});
    else
        options.push_back(fmt::format("-D LOWEST={}", limits(depth).lowest));
    if (device.kind == DeviceKind::Cpu)
        options.emplace_back("-D SERIAL");
    if (depth == Depth::F64)
        options.emplace_back("-D DOUBLE_SUPPORT");
    return options;
}

std::shared_ptr<Program> programFor(ProgramCache& cache, const UMat& src) {
    const std::string source = std::string(kernels::prelude).append(kernels::histogram);
    return cache.get(src.device(), {"histogram", source}, optionsFor(src.device().info(), src.shape().depth));
}

} // namespace

Range DeviceHistogram::measureRange(Program& program, const UMat& src) {
    const Plan plan = planFor(src);
    const std::size_t values = 2 * plan.global().x;
    return visitDepth(src.shape().depth, [&]<class T>(T) {
        T lowest = std::numeric_limits<T>::max();
        T highest = std::numeric_limits<T>::lowest();
        Kernel kernel(program, "finite_range", "src src_step src_offset rows cols lowest highest ranges");
        kernel.args(KernelArg::ReadOnly(src), lowest, highest, m_partials.reserve(src.device(), values * sizeof(T)));
        kernel.run(plan.global(), plan.local());
        const std::vector<T> ranges = m_partials.read<T>(src.device(), values);
        for (std::size_t i = 0; i < values; i += 2) {
            lowest = std::min(lowest, ranges[i]);
            highest = std::max(highest, ranges[i + 1]);
        }
        return lowest > highest ? Range{} : Range{static_cast<double>(lowest), static_cast<double>(highest)};
    });
}

Histogram DeviceHistogram::count(ProgramCache& cache, const UMat& src) {
    const Device& device = src.device();
    const Depth depth = src.shape().depth;
    const auto program = programFor(cache, src);

    const std::size_t bins = Histogram::binsFor(depth);
    Histogram histogram{depth, limits(depth), std::vector<std::uint64_t>(bins)};
    cl::Buffer edges = m_edges.reserve(device, 1);
    if (Histogram::isBinned(depth)) {
        histogram.range = measureRange(*program, src);
        edges = visitDepth(depth, [&]<class T>(T) {
            const std::vector<T> values = histogram.edges<T>();
            return m_edges.filled(device, std::as_bytes(std::span(values)));
        });
    }

    const Plan plan = planFor(src);
    const std::size_t slots = plan.partials * (bins + 1);
    Kernel kernel(*program, "histogram", "src src_step src_offset rows cols edges partials partial_count");
    kernel.args(KernelArg::ReadOnly(src), edges, m_partials.zeroed(device, slots * sizeof(cl_uint)),
                static_cast<std::int32_t>(plan.partials));
    kernel.run(plan.global(), plan.local());

    const std::vector<cl_uint> partials = m_partials.read<cl_uint>(device, slots);
    for (std::size_t first = 0; first < slots; first += bins + 1) {
        for (std::size_t bin = 0; bin < bins; ++bin)
            histogram.counts[bin] += partials[first + bin];
        histogram.nonFinite += partials[first + bins];
    }
    return histogram;
}

std::size_t DeviceHistogram::countAbove(ProgramCache& cache, const UMat& src, double thresh) {
    return visitDepth(src.shape().depth, [&]<class T>(T) {
        const SampleParams<T> params({.thresh = thresh});
        if (params.allAbove)
            return src.shape().samples();
        const auto program = programFor(cache, src);
        const Plan plan = planFor(src);
        Kernel kernel(*program, "count_above", "src src_step src_offset rows cols thresh counts");
        kernel.args(KernelArg::ReadOnly(src), params.thresh,
                    m_partials.zeroed(src.device(), plan.groups * sizeof(cl_uint)));
        kernel.run(plan.global(), plan.local());
        const std::vector<cl_uint> counts = m_partials.read<cl_uint>(src.device(), plan.groups);
        return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    });
}

} // namespace umatscope
