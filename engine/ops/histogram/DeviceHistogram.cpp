#include "engine/ops/histogram/DeviceHistogram.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/TypeNames.h"
#include "engine/ops/threshold/ThresholdParams.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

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

/// Its groups can be large, and its local memory holds a histogram for each bank.
bool isRoomy(const DeviceInfo& device, Depth depth) {
    return device.kind == DeviceKind::Gpu && device.maxWorkGroupSize >= 1024 && device.localMemoryBytes >= 48 << 10 &&
           sampleBytes(depth) == 1;
}

Plan planFor(const UMat& src, const Kernel& kernel) {
    const DeviceInfo& device = src.device().info();
    const Shape& shape = src.shape();
    const auto groups = [&](int wanted) { return static_cast<std::size_t>(std::min(wanted, shape.height)); };
    const bool narrow = Histogram::binsFor(shape.depth) == 256;
    if (isRoomy(device, shape.depth))
        return {groups(device.computeUnits * 4), std::min<std::size_t>(512, kernel.groupLimit()), 2};
    if (!device.prefersSerialWork())
        return {groups(device.computeUnits * 8), std::min<std::size_t>(256, kernel.groupLimit()), 8};
    const std::size_t serialGroups = groups(narrow ? device.computeUnits * 4 : std::min(device.computeUnits, 16));
    return {serialGroups, 1, serialGroups * (narrow ? 8 : 4)};
}

/// Has `launch` run the kernel on one run of rows after the other. A step is one row for each group.
void forRuns(Kernel& kernel, const DeviceSamples& samples, const Plan& plan,
             const std::function<double(const KernelArg&)>& launch) {
    const Shape& shape = samples.src.shape();
    const auto rowsOf = [&](std::int64_t steps) {
        return static_cast<int>(std::min<std::int64_t>(shape.height, steps * plan.groups));
    };
    const Steps steps{static_cast<std::int64_t>(divideUp(shape.height, plan.groups)),
                      static_cast<std::int64_t>(4 * divideUp(shape.rowSamples(), plan.groupSize) + 8)};
    runInPieces(kernel, steps, {}, [&](std::int64_t first, std::int64_t end) {
        const Rect rows{0, rowsOf(first), shape.width, rowsOf(end) - rowsOf(first)};
        std::vector<KernelArg::Value> image = KernelArg::ReadOnly(samples.src.view(rows)).values();
        if (samples.noDataMask)
            std::ranges::copy(KernelArg::ReadOnlyNoSize(samples.noDataMask->view(rows)).values(),
                              std::back_inserter(image));
        return launch(KernelArg::Constants(image));
    });
}

BuildOptions optionsFor(const DeviceInfo& device, Depth depth) {
    BuildOptions options{"-D T=" + openClType(depth, static_cast<int>(16 / sampleBytes(depth))),
                         "-D T1=" + openClType(depth), fmt::format("-D BINS={}", Histogram::binsFor(depth))};
    if (Histogram::isBinned(depth))
        options.insert(options.end(), {"-D BINNED", depth == Depth::F64 ? "-D REAL=double" : "-D REAL=float"});
    else
        options.push_back(fmt::format("-D LOWEST={}", limits(depth).lowest));
    if (device.prefersSerialWork())
        options.emplace_back("-D SERIAL");
    if (isRoomy(device, depth))
        options.emplace_back("-D COPIES=32");
    if (depth == Depth::F64)
        options.emplace_back("-D DOUBLE_SUPPORT");
    return options;
}

std::shared_ptr<Program> programFor(ProgramCache& cache, const DeviceSamples& samples, bool needsRange = false) {
    const UMat& src = samples.src;
    BuildOptions options = optionsFor(src.device().info(), src.shape().depth);
    if (needsRange && !Histogram::isBinned(src.shape().depth))
        options.emplace_back("-D RANGE");
    if (samples.noDataMask)
        options.push_back(fmt::format("-D NO_DATA={}", src.shape().channels));
    return cache.get(src.device(), {"histogram", std::string(kernels::prelude).append(kernels::histogram)}, options);
}

/// The names of a kernel's arguments, given those that follow the image's.
std::string namesWith(const DeviceSamples& samples, std::string_view own) {
    return fmt::format("src src_step src_offset rows cols {}{}",
                       samples.noDataMask ? "no_data no_data_step no_data_offset " : "", own);
}

} // namespace

Range DeviceHistogram::measureRange(Program& program, const DeviceSamples& samples) {
    const UMat& src = samples.src;
    const std::string names = namesWith(samples, "lowest highest ranges");
    Kernel kernel(program, "finite_range", names);
    const Plan plan = planFor(src, kernel);

    return visitDepth(src.shape().depth, [&]<class T>(T) {
        T lowest = std::numeric_limits<T>::max();
        T highest = std::numeric_limits<T>::lowest();
        using Written = std::conditional_t<sizeof(T) < 4, std::int32_t, T>;
        std::vector<Written> ranges(2 * plan.groups);
        kernel.alsoRead(m_partials.reserve(src.device(), ranges.size() * sizeof(Written)),
                        std::as_writable_bytes(std::span(ranges)));
        forRuns(kernel, samples, plan, [&](const KernelArg& rows) {
            const double ms = kernel.args(rows, lowest, highest, m_partials.buffer()).run(plan.global(), plan.local());
            for (std::size_t i = 0; i < ranges.size(); i += 2) {
                lowest = std::min(lowest, static_cast<T>(ranges[i]));
                highest = std::max(highest, static_cast<T>(ranges[i + 1]));
            }
            return ms;
        });
        return lowest > highest ? Range{} : Range{static_cast<double>(lowest), static_cast<double>(highest)};
    });
}

Range DeviceHistogram::range(ProgramCache& cache, const DeviceSamples& samples) {
    return measureRange(*programFor(cache, samples, true), samples);
}

SplitSums DeviceHistogram::splitSums(ProgramCache& cache, const DeviceSamples& samples, const SplitRule& rule) {
    const UMat& src = samples.src;
    const Device& device = src.device();
    const auto program = programFor(cache, samples);
    const std::string names = namesWith(samples, "split exponent_below exponent_above sums");
    Kernel kernel(*program, "split_sums", names);
    const Plan plan = planFor(src, kernel);
    struct OfGroup {
        std::array<std::int64_t, 6> sums;
        std::int64_t stepBits;
    };
    std::vector<OfGroup> groups(plan.groups);
    kernel.alsoRead(m_partials.reserve(device, groups.size() * sizeof(OfGroup)),
                    std::as_writable_bytes(std::span(groups)));

    const Depth depth = src.shape().depth;
    std::array<std::int64_t, 6> totals{};
    SplitSums found;
    forRuns(kernel, samples, plan, [&](const KernelArg& rows) {
        kernel.args(rows, sampleArgument(depth, rule.split), rule.exponents[0], rule.exponents[1], m_partials.buffer());
        const double ms = kernel.run(plan.global(), plan.local());
        for (const auto& [sums, stepBits] : groups) {
            std::ranges::transform(totals, sums, totals.begin(), std::plus());
            if (isFloat(depth))
                found.smallestStep =
                    std::min<double>(found.smallestStep,
                                     depth == Depth::F64 ? std::bit_cast<double>(stepBits)
                                                         : std::bit_cast<float>(static_cast<std::int32_t>(stepBits)));
        }
        return ms;
    });
    found.counts = {static_cast<std::uint64_t>(totals[0]), static_cast<std::uint64_t>(totals[1])};
    found.sums = {rule.sumOf(0, totals[2], totals[4]), rule.sumOf(1, totals[3], totals[5])};
    return found;
}

Histogram DeviceHistogram::count(ProgramCache& cache, const DeviceSamples& samples) {
    const UMat& src = samples.src;
    const Device& device = src.device();
    const Depth depth = src.shape().depth;
    const auto program = programFor(cache, samples);

    const std::size_t bins = Histogram::binsFor(depth);
    Histogram histogram{depth, limits(depth), std::vector<std::uint64_t>(bins)};
    cl::Buffer edges = m_edges.reserve(device, 1);
    if (Histogram::isBinned(depth)) {
        histogram.range = measureRange(*program, samples);
        edges = visitDepth(depth, [&]<class T>(T) {
            const std::vector<T> values = histogram.edges<T>();
            return m_edges.filled(device, std::as_bytes(std::span(values)));
        });
    }

    const std::string names = namesWith(samples, "edges partials partial_count");
    Kernel kernel(*program, "histogram", names);
    const Plan plan = planFor(src, kernel);
    const std::size_t slots = plan.partials * (bins + 1);
    // Clearing the counts would take a launch of its own, so they run on, and their growth is taken.
    std::vector<cl_uint> before = std::exchange(m_counted, {});
    if (before.size() != slots) {
        before.assign(slots, 0);
        m_counts.zeroed(device, slots * sizeof(cl_uint));
    }
    std::vector<cl_uint> after(slots);
    kernel.alsoRead(m_counts.buffer(), std::as_writable_bytes(std::span(after)));
    forRuns(kernel, samples, plan, [&](const KernelArg& rows) {
        kernel.args(rows, edges, m_counts.buffer(), static_cast<std::int32_t>(plan.partials));
        return kernel.run(plan.global(), plan.local());
    });

    for (std::size_t first = 0; first < slots; first += bins + 1) {
        for (std::size_t bin = 0; bin < bins; ++bin)
            histogram.counts[bin] += after[first + bin] - before[first + bin];
        histogram.nonFinite += after[first + bins] - before[first + bins];
    }
    m_counted = std::move(after);

    return histogram;
}

void DeviceHistogram::queueCount(ProgramCache& cache, const DeviceSamples& samples,
                                 const std::function<void(const Partials&)>& use) {
    const Device& device = samples.src.device();
    const auto program = programFor(cache, samples);
    const std::string names = namesWith(samples, "edges partials partial_count");
    Kernel kernel(*program, "histogram", names);
    const Plan plan = planFor(samples.src, kernel);
    const std::size_t slots = plan.partials * (Histogram::binsFor(samples.src.shape().depth) + 1);
    if (std::exchange(m_clearedSlots, 0) < slots)
        m_queuedCounts.zeroed(device, slots * sizeof(cl_uint));
    const Partials partials{m_queuedCounts.buffer(), static_cast<std::int32_t>(plan.partials)};
    forRuns(kernel, samples, plan, [&](const KernelArg& rows) {
        return kernel.args(rows, m_edges.reserve(device, 1), partials.counts, partials.number)
            .run(plan.global(), plan.local());
    });
    use(partials);
    m_clearedSlots = slots;
}

std::size_t DeviceHistogram::countAbove(ProgramCache& cache, const DeviceSamples& samples, double thresh) {
    const UMat& src = samples.src;
    return visitDepth(src.shape().depth, [&]<class T>(T) {
        const SampleParams<T> params({.thresh = thresh});
        if (params.allAbove) {
            const std::size_t noDataMask = samples.noDataMask ? countAbove(cache, *samples.noDataMask, 0) : 0;
            return src.shape().samples() - noDataMask * src.shape().channels;
        }
        const auto program = programFor(cache, samples);
        const std::string names = namesWith(samples, "thresh counts");
        Kernel kernel(*program, "count_above", names);
        const Plan plan = planFor(src, kernel);
        const cl::Buffer zeroed = m_partials.zeroed(src.device(), plan.groups * sizeof(cl_uint));
        std::vector<cl_uint> counts(plan.groups);
        kernel.alsoRead(zeroed, std::as_writable_bytes(std::span(counts)));
        forRuns(kernel, samples, plan, [&](const KernelArg& rows) {
            return kernel.args(rows, params.thresh, zeroed).run(plan.global(), plan.local());
        });

        return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
    });
}

} // namespace umatscope
