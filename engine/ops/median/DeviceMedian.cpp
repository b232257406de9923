#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/TypeNames.h"
#include "engine/ops/median/Median.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// Floats are sorted as the integers that have their bits.
std::string bitsType(Depth depth) {
    return depth == Depth::F64 ? "long" : openClType(depth == Depth::F32 ? Depth::S32 : depth);
}

void mergeRows(const DeviceCall& call) {
    const Device& device = call.device();
    const Shape& shape = call.src().shape();
    const bool isCpu = device.info().kind == DeviceKind::Cpu;
    const int size = call.values.whole("size");
    const bool takesWideVectors = device.info().isPocl() && sampleBytes(shape.depth) == 1 &&
                                  call.src().step() % 32 == 0 && call.dst().step() % 32 == 0 &&
                                  call.dst().offset() == 0;
    const std::size_t lanes = !isCpu ? 4 : takesWideVectors ? 32 : 16;
    // On a CPU the small square is bound by memory, and many rows at once push each other out of the cache.
    const bool goesAlongRows = isCpu && size == 3;
    const std::size_t rows = goesAlongRows ? 2 : 16;
    const std::size_t run = goesAlongRows ? 256 : 1;
    // A GPU compares whole registers, and would only cut narrower results back to size.
    BuildOptions options{"-D T1=" + bitsType(shape.depth),
                         "-D KEY=" + (isCpu || shape.depth == Depth::F64 ? bitsType(shape.depth) : "int"),
                         fmt::format("-D SIZE={}", size),
                         fmt::format("-D CHANNELS={}", shape.channels),
                         fmt::format("-D LANES={}", lanes),
                         fmt::format("-D ROWS={}", rows),
                         fmt::format("-D RUN={}", run)};
    if (isFloat(shape.depth))
        options.emplace_back("-D FLOATS");
    if (!isCpu && shape.channels == 1)
        options.emplace_back("-D ALIGNED");
    const auto program = call.cache.get(device, {"median", sourceOf({kernels::median})}, options);

    Kernel kernel(*program, "median", "src src_step src_offset dst dst_step dst_offset rows samples");
    kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst()));

    runItems(kernel, divideUp(shape.rowSamples(), run * lanes) * divideUp(shape.height, rows),
             static_cast<std::int64_t>(rows * run), call.stop);
}

void countValues(const DeviceCall& call) {
    constexpr std::size_t strip = 256;
    constexpr std::size_t group = 32;
    const Shape& shape = call.src().shape();
    const int size = call.values.whole("size");
    const bool isSerial = call.device().info().prefersSerialWork();
    // Each band starts with a whole square, so a taller one keeps that cost in proportion.
    const int band = isSerial ? 256 : std::max(32, 2 * size);
    const auto program = call.cache.get(call.device(), {"median", sourceOf({kernels::median_counts})},
                                        isSerial ? BuildOptions{"-D SERIAL", fmt::format("-D STRIP={}", strip)}
                                                 : BuildOptions{fmt::format("-D GROUP={}", group)});
    Kernel kernel(*program, "median", "src src_step src_offset dst dst_step dst_offset rows cols channels *size band");
    kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst(), shape.channels), shape.channels,
                size, band);
    const std::size_t across = isSerial ? divideUp(shape.width, strip) * shape.channels : shape.rowSamples();
    const int rowRounds = isSerial ? static_cast<int>(strip) + size : 2 * size + 64;
    runItems(kernel, across * divideUp(shape.height, band),
             std::int64_t{std::min(band, shape.height) + size} * rowRounds, call.stop, isSerial ? 1 : group);
}

void rankTiles(const DeviceCall& call) {
    const Shape& shape = call.src().shape();
    const int size = call.values.whole("size");
    const int side = size <= 11 ? 32 : 64;
    BuildOptions options{"-D T1=" + bitsType(shape.depth), shape.depth == Depth::F64 ? "-D KEY=long" : "-D KEY=int",
                         fmt::format("-D SIDE={}", side)};
    if (isFloat(shape.depth))
        options.emplace_back("-D FLOATS");
    const auto program = call.cache.get(call.device(), {"median", sourceOf({kernels::median_ranks})}, options);
    Kernel kernel(*program, "median", "src src_step src_offset dst dst_step dst_offset rows cols channels *size");
    kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst(), shape.channels), shape.channels,
                size);
    const std::size_t group =
        call.device().info().prefersSerialWork() ? 1 : std::bit_floor(std::min<std::size_t>(128, kernel.groupLimit()));
    const std::size_t tiles =
        divideUp(shape.width, side - size + 1) * divideUp(shape.height, side - size + 1) * shape.channels;
    runItems(kernel, tiles * group, static_cast<std::int64_t>(side * side * (4 + 64 / group)), call.stop, group);
}

} // namespace

void deviceMedian(const DeviceCall& call) {
    if (const int size = call.values.whole("size"); size == 3 || size == 5)
        mergeRows(call);
    else if (call.src().shape().depth == Depth::U8)
        countValues(call);
    else
        rankTiles(call);
}

} // namespace umatscope
