#include "engine/ops/median/Median.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/TypeNames.h"
#include "kernels/Sources.h"

#include <algorithm>
#include <bit>
#include <fmt/format.h>

namespace umatscope {
namespace {

/// Floats are sorted by their bits, which gives NaN a place too.
template <class T>
auto sortKey(T sample) {
    if constexpr (std::is_floating_point_v<T>) {
        using Bits = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
        const auto bits = std::bit_cast<Bits>(sample);
        return bits < 0 ? bits ^ std::numeric_limits<Bits>::max() : bits;
    } else {
        return sample;
    }
}

template <class T>
void medianRow(const Image& src, int radius, int y, std::span<T> out) {
    const int channels = src.channels();
    std::vector<T> square;
    for (std::size_t at = 0; at < out.size(); ++at) {
        square.clear();
        for (int dy = -radius; dy <= radius; ++dy) {
            const std::span<const T> row = src.row<T>(std::clamp(y + dy, 0, src.height() - 1));
            for (std::ptrdiff_t dx = -radius; dx <= radius; ++dx)
                square.push_back(
                    row[std::clamp<std::ptrdiff_t>(at / channels + dx, 0, src.width() - 1) * channels + at % channels]);
        }
        const auto middle = square.begin() + std::ssize(square) / 2;
        std::ranges::nth_element(square, middle, [](T first, T second) { return sortKey(first) < sortKey(second); });
        out[at] = *middle;
    }
}

Image onHost(const HostCall& call) {
    const Image& src = call.src;
    const Values& values = call.values;
    Image dst(src.shape());
    visitDepth(src.depth(), [&]<class T>(T) {
        shareRows(src.height(), src.shape().rowBytes(), call.stop,
                  [&](int y) { medianRow(src, values.whole("size") / 2, y, dst.row<T>(y)); });
    });
    return dst;
}

void onDevice(const DeviceCall& call) {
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
    const std::string type =
        shape.depth == Depth::F64 ? "long" : openClType(shape.depth == Depth::F32 ? Depth::S32 : shape.depth);
    // A GPU compares whole registers, and would only cut narrower results back to size.
    BuildOptions options{"-D T1=" + type,
                         "-D KEY=" + (isCpu || shape.depth == Depth::F64 ? type : "int"),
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

void addCode(Listing& code, const Values& values, const Content& input) {
    requireCommonDepth("median", input.shape.depth);
    if (input.shape.depth == Depth::F64)
        refuseCode("median on f64");
    code.note("Median");
    code.call("image", "medianBlur", "image, @, $1", {valueText(values["size"])});
}

} // namespace

Operation medianOperation() {
    return {.name = "median",
            .title = "Median",
            .help = "Removes specks and keeps edges, as cv::medianBlur does.",
            .parameters = {{.name = "size",
                            .title = "Size",
                            .help = "The side of the square.",
                            .role = Role::BuildOption,
                            .domain = Numbers{.among = {3, 5}},
                            .standard = 3.0}},
            .noData = NoDataRule::Filled,
            .needsDoubles = [](Depth) { return false; },
            .presentation =
                presented({.synonyms = "despeckle denoise noise salt pepper smooth blur filter outliers medianblur",
                           .code = addCode}),
            .onHost = onHost,
            .onDevice = onDevice};
}

} // namespace umatscope
