#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/extremes/Extremes.h"
#include "kernels/Sources.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

std::size_t spanOn(const DeviceInfo& device) {
    return device.prefersSerialWork() ? 32 : 1;
}

/// A buffer as a pass sees it.
struct Lines {
    cl::Buffer buffer;
    std::uint64_t step;
};

} // namespace

std::shared_ptr<Program> DeviceExtremes::programFor(ProgramCache& cache, const UMat& src) {
    BuildOptions options = sampleOptions(src.shape().depth);
    options.push_back(fmt::format("-D SPAN={}", spanOn(src.device().info())));
    return cache.get(src.device(), {"extremes", sourceOf({kernels::extremes})}, options);
}

void DeviceExtremes::filter(Program& program, const UMat& src, int size, Extreme first, std::optional<Extreme> second,
                            const cl::Buffer& dst, const std::stop_token& stop) {
    const Device& device = src.device();
    const Shape& shape = src.shape();
    const std::size_t vectorBytes = 16 * sampleBytes(shape.depth);
    const std::uint64_t step = src.step();
    const std::uint64_t turnedStep = divideUp(shape.height, 16) * vectorBytes;
    const auto samples = static_cast<int>(shape.rowSamples());
    const std::size_t bytes = std::max(step * shape.height, turnedStep * samples);
    cl::Buffer latest = m_passes[0].reserve(device, bytes);
    cl::Buffer spare = m_passes[1].reserve(device, bytes);

    const auto slide = [&](const cl::Buffer& from, const cl::Buffer& to, std::uint64_t lineBytes, int lines,
                           Extreme extreme) {
        const int before = std::min(size / 2, lines - 1);
        const int after = std::min(size - 1 - size / 2, lines - 1);
        const std::size_t span = spanOn(device.info());
        const auto vectors = static_cast<std::uint32_t>(lineBytes / vectorBytes);
        Kernel kernel(program, "slide", "src dst step rows vectors before after highest");
        kernel.args(from, to, lineBytes, lines, vectors, before, after, extreme == Extreme::Highest ? 1 : 0);
        runItems(kernel, divideUp(vectors, span) * divideUp(lines, before + after + 1), 4 * (before + after + 1), stop,
                 span > 1 ? 1 : 64);
    };
    const auto transpose = [&](const Lines& from, const Lines& to, int rows, int columns) {
        Kernel kernel(program, "transpose", "src src_step dst dst_step rows samples");
        runItems(kernel.args(from.buffer, from.step, to.buffer, to.step, rows, columns),
                 64 * divideUp(rows, 64) * divideUp(columns, 64), 1, stop, 64);
    };

    // Once the image is turned, a line is all the channels of one column.
    slide(src.buffer(), spare, step, shape.height, first);
    transpose({spare, step}, {latest, turnedStep}, shape.height, samples);
    slide(latest, spare, turnedStep * shape.channels, shape.width, first);
    if (!second) {
        transpose({spare, turnedStep}, {dst, step}, samples, shape.height);
        return;
    }
    slide(spare, latest, turnedStep * shape.channels, shape.width, *second);
    transpose({latest, turnedStep}, {spare, step}, samples, shape.height);
    slide(spare, dst, step, shape.height, *second);
}

} // namespace umatscope
