#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/extremes/Extremes.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// So many vectors side by side make use of a CPU's cache lines.
constexpr std::size_t slideSpan = 128;

/// A buffer as a pass sees it.
struct Lines {
    cl::Buffer buffer;
    std::uint64_t step;
};

/// What the lines of a buffer are.
enum class Axis : bool { Rows, Columns };

/// The passes of one filter.
struct Passes {
    Program& program;
    const Shape& shape;
    Rect box;
    const std::stop_token& stop;
    ScratchBuffer& shrunk;

    /// How far the window reaches back and on, among the rows or the columns.
    std::pair<int, int> reachAmong(Axis axis) const {
        const auto [first, length, lines] = axis == Axis::Rows ? std::tuple(box.y, box.height, shape.height)
                                                               : std::tuple(box.x, box.width, shape.width);
        return {std::min(-first, lines - 1), std::min(first + length - 1, lines - 1)};
    }

    void down(const Lines& from, const cl::Buffer& to, Axis axis, Extreme extreme) const {
        const int lines = axis == Axis::Rows ? shape.height : shape.width;
        const std::pair reach = reachAmong(axis);
        const int highest = extreme == Extreme::Highest ? 1 : 0;
        if (!program.device().info().prefersSerialWork()) {
            downInTiles(from, to, lines, reach, highest);
            return;
        }

        const int window = reach.first + reach.second + 1;
        const auto vectors = static_cast<std::uint32_t>(from.step / (16 * sampleBytes(shape.depth)));
        Kernel kernel(program, "slide", "src dst step rows vectors *before *after highest");
        kernel.args(from.buffer, to, from.step, lines, vectors, reach.first, reach.second, highest);
        runItems(kernel, divideUp(vectors, slideSpan) * divideUp(lines, window), std::int64_t{4} * window, stop, 1);
    }

    void downInTiles(const Lines& from, const cl::Buffer& to, int lines, std::pair<int, int> reach, int highest) const {
        constexpr std::size_t groupSize = 64;
        const Device& device = program.device();
        const auto [before, after] = reach;
        const int window = before + after + 1;
        const std::size_t quadBytes = 4 * sampleBytes(shape.depth);
        // Larger tiles would leave room for too few work-groups.
        const int longest = std::max(16, static_cast<int>((16 << 10) / (quadBytes * groupSize)));
        const int tile = window <= longest ? window : std::min(longest, 32);
        const auto quads = static_cast<std::uint32_t>(from.step / quadBytes);
        const auto tiles = static_cast<int>(divideUp(lines, tile));

        cl::Buffer middles = from.buffer;
        if (const int reached = tiles + window / tile - 1; reached > tiles) {
            middles = shrunk.reserve(device, reached * from.step);
            Kernel kernel(program, "shrink", "src dst step rows quads *before tile tiles highest");
            runItems(kernel.args(from.buffer, middles, from.step, lines, quads, before, tile, reached, highest),
                     std::size_t{quads} * reached, tile, stop);
        }
        Kernel kernel(program, "slide_tile", "src dst step rows quads *before *after highest");
        kernel.args(from.buffer, to, from.step, lines, quads, before, after, highest, tile, middles,
                    KernelArg::Value(cl::Local(tile * quadBytes * groupSize)));
        runItems(kernel, std::size_t{quads} * tiles, std::int64_t{4} * tile + window / tile, stop, groupSize);
    }

    void along(const Lines& from, const cl::Buffer& to, Extreme extreme, ScratchBuffer& scratch) const {
        const Device& device = program.device();
        const std::pair reach = reachAmong(Axis::Columns);
        const std::size_t bands = std::size_t{4} * device.info().computeUnits;
        const std::uint64_t line =
            roundUp(shape.rowSamples() + std::size_t{1} * shape.channels * (reach.first + reach.second + 1) + 32, 64);
        Kernel kernel(program, "slide_along", "src dst step rows cols channels *before *after highest");
        runInPieces(kernel, {shape.height}, stop, [&](std::int64_t first, std::int64_t end) {
            kernel.args(from.buffer, to, from.step, shape.height, shape.width, shape.channels, reach.first,
                        reach.second, extreme == Extreme::Highest ? 1 : 0,
                        scratch.reserve(device, bands * line * sampleBytes(shape.depth)), line, first, end);
            return kernel.run({bands, 1}, WorkSize{1, 1});
        });
    }

    void transpose(const Lines& from, const Lines& to, int rows, int columns) const {
        Kernel kernel(program, "transpose", "src src_step dst dst_step rows samples");
        runItems(kernel.args(from.buffer, from.step, to.buffer, to.step, rows, columns),
                 64 * divideUp(rows, 64) * divideUp(columns, 64), 1, stop, 64);
    }
};

} // namespace

std::shared_ptr<Program> DeviceExtremes::programFor(ProgramCache& cache, const UMat& src) {
    BuildOptions options = sampleOptions(src.shape().depth);
    options.push_back(fmt::format("-D SPAN={}", slideSpan));
    return cache.get(src.device(), {"extremes", sourceOf({kernels::extremes})}, options);
}

void DeviceExtremes::filter(Program& program, const UMat& src, const Rect& box, Extreme first,
                            std::optional<Extreme> second, const cl::Buffer& dst, const std::stop_token& stop) {
    const Device& device = src.device();
    const Shape& shape = src.shape();
    const Passes passes{program, shape, box, stop, m_shrunk};
    const std::uint64_t step = src.step();
    const std::uint64_t turnedStep = roundUp(shape.height, 16) * sampleBytes(shape.depth);
    const auto samples = static_cast<int>(shape.rowSamples());
    const std::size_t bytes = std::max(step * shape.height, turnedStep * samples);
    const cl::Buffer spare = m_passes[0].reserve(device, bytes);

    passes.down({src.buffer(), step}, spare, Axis::Rows, first);
    if (device.info().prefersSerialWork()) {
        passes.along({spare, step}, second ? spare : dst, first, m_passes[1]);
        if (second) {
            passes.along({spare, step}, spare, *second, m_passes[1]);
            passes.down({spare, step}, dst, Axis::Rows, *second);
        }
        return;
    }

    // Once the image is turned, a line is all the channels of one column.
    const cl::Buffer latest = m_passes[1].reserve(device, bytes);
    passes.transpose({spare, step}, {latest, turnedStep}, shape.height, samples);
    passes.down({latest, turnedStep * shape.channels}, spare, Axis::Columns, first);
    if (!second) {
        passes.transpose({spare, turnedStep}, {dst, step}, samples, shape.height);
        return;
    }
    passes.down({spare, turnedStep * shape.channels}, latest, Axis::Columns, *second);
    passes.transpose({latest, turnedStep}, {spare, step}, samples, shape.height);
    passes.down({spare, step}, dst, Axis::Rows, *second);
}

} // namespace umatscope
