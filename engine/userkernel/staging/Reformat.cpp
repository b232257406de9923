#include "engine/userkernel/staging/Reformat.h"

#include "engine/base/Bytes.h"
#include "engine/ocl/Kernel.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/TypeNames.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Lanes = std::array<std::int32_t, 4>;

int rowsOf(const Holding& holding) {
    return holding.shape.height / (holding.argument.format.isPlanar ? holding.argument.format.channels : 1);
}

RawValue layoutOf(const Holding& holding) {
    const std::size_t row = holding.step / sampleBytes(holding.shape.depth);
    const std::size_t channel = holding.argument.format.isPlanar ? row * rowsOf(holding) : 1;
    return {
        ByteWriter()(Lanes{holding.shape.channels, static_cast<int>(row), static_cast<int>(channel), holding.border})
            .bytes()};
}

/// Of two lanes the first is the grey. The second is filled as alpha would be.
RawValue placesOf(const PixelFormat& format, bool isTarget) {
    Lanes places{0, 0, 0, isTarget && format.channels == 2 ? 1 : -1};
    if (format.plane) {
        places.fill(-1);
        places.at(*format.plane) = 0;
    } else if (format.channels >= 3) {
        places = {format.isBgr ? 2 : 0, 1, format.isBgr ? 0 : 2, format.channels == 4 ? 3 : -1};
    }
    return {ByteWriter()(places).bytes()};
}

} // namespace

void reformat(const HeldMemory& from, const HeldMemory& to, const Device& device, ProgramCache& cache) {
    const PixelFormat& source = from.holding.argument.format;
    const PixelFormat& target = to.holding.argument.format;
    const bool needsDoubles = source.depth == Depth::F64 || target.depth == Depth::F64;
    BuildOptions options{
        "-D T1=" + openClType(source.depth), "-D T2=" + openClType(target.depth),
        needsDoubles ? "-D REAL=double" : "-D REAL=float",
        fmt::format("-D NARROW=convert_{}{}", openClType(target.depth), isFloat(target.depth) ? "" : "_sat_rte"),
        fmt::format("-D SAME_TYPE={:d}", source.depth == target.depth)};
    if (needsDoubles)
        options.emplace_back("-D DOUBLE_SUPPORT");
    // It is our own program, which the user's counts of hits and compiles leave out.
    const Recording background(device.recorder(), Purpose::Background);
    const auto program = cache.get(device, {"reformat", sourceOf({kernels::reformat})}, options);
    const auto [factor, summand] = source.scaleTo(target);
    const double opaque =
        target.channels == 2 ? 0 : source.knownRange().value_or(Range{0, 255}).highest * factor + summand;
    std::vector<KernelArg::Value> values{from.memory.value(),  layoutOf(from.holding),  placesOf(source, false),
                                         to.memory.value(),    layoutOf(to.holding),    placesOf(target, true),
                                         rowsOf(from.holding), from.holding.shape.width};
    for (const double number : {factor, summand, opaque})
        values.push_back(needsDoubles ? KernelArg::Value(number) : KernelArg::Value(static_cast<float>(number)));
    Kernel kernel(*program, "reformat", "");
    kernel.args(values).run(
        {static_cast<std::size_t>(to.holding.shape.width), static_cast<std::size_t>(rowsOf(to.holding))},
        WorkSize{std::min<std::size_t>(128, kernel.groupLimit()), 1});
}

} // namespace umatscope
