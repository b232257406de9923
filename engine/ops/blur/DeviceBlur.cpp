#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/Tiles.h"
#include "engine/ops/TypeNames.h"
#include "engine/ops/blur/Blur.h"
#include "engine/ops/call/DeviceCall.h"
#include "kernels/Sources.h"

namespace umatscope {
namespace {

struct BlurBuffers {
    ScratchBuffer weights;
    ScratchBuffer rows;
};

BuildOptions borderOptions(const DeviceCall& call) {
    return call.values.has("replicates") ? BuildOptions() : BuildOptions{"-D REFLECT"};
}

BuildOptions optionsFor(const DeviceCall& call) {
    const Depth depth = call.input.shape().depth;
    BuildOptions options = borderOptions(call);
    options.insert(options.begin(),
                   {"-D T1=" + openClType(depth), blursInDoubles(depth) ? "-D REAL=double" : "-D REAL=float"});
    if (isFloat(depth))
        options.emplace_back("-D FLOATS");
    if (blursInDoubles(depth))
        options.emplace_back("-D DOUBLE_SUPPORT");
    return options;
}

constexpr std::string_view argumentNames =
    "src src_step src_offset dst dst_step dst_offset rows cols channels *radius weights";

std::shared_ptr<Program> programFor(const DeviceCall& call, const BuildOptions& options) {
    return call.cache.get(call.device(), {"blur", sourceOf({kernels::border, kernels::tiles, kernels::blur})}, options);
}

/// False if tiles do not serve here.
bool blurInTiles(const DeviceCall& call, const std::vector<double>& outwards) {
    const auto radius = static_cast<int>(outwards.size()) - 1;
    const std::optional<Tiles> tiles = Tiles::of(call.src(), call.dst(), radius);
    if (!tiles)
        return false;
    BuildOptions options = optionsFor(call);
    options.push_back(tiles->option());
    if (call.src().shape().depth == Depth::U8)
        options.emplace_back("-D BYTES");
    const auto program = programFor(call, options);
    if (!tiles->canRun(*program, "blur"))
        return false;

    std::vector<double> taps(outwards.rbegin(), outwards.rend());
    taps.insert(taps.end(), outwards.begin() + 1, outwards.end());
    const std::vector<float> weights = tiles->weights(taps);
    Kernel kernel(*program, "blur", argumentNames);
    kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst()), 1, radius,
                call.states.get<BlurBuffers>().weights.filled(call.device(), std::as_bytes(std::span(weights))),
                tiles->margin());
    tiles->runWeighted(kernel, call.stop);
    return true;
}

/// False unless it is a CPU, and the image one wide enough channel of bytes.
bool blurBytes(const DeviceCall& call, const std::vector<double>& outwards) {
    const Device& device = call.device();
    const Shape& shape = call.src().shape();
    if (!device.info().prefersSerialWork() || shape.depth != Depth::U8 || shape.channels > 1 || shape.width < 64)
        return false;
    const auto radius = static_cast<int>(outwards.size()) - 1;
    std::vector<std::int16_t> weights(2 * outwards.size());
    for (int tap = 0; tap <= 2 * radius; ++tap)
        weights[tap] = static_cast<std::int16_t>(256 * outwards[std::abs(tap - radius)]);
    const std::size_t margin = roundUp(radius + 1, 16);
    const std::size_t bands = std::min(4 * device.info().computeUnits, shape.height);
    const auto program =
        call.cache.get(device, {"blur", sourceOf({kernels::border, kernels::blur_bytes})}, borderOptions(call));
    auto& buffers = call.states.get<BlurBuffers>();
    Kernel kernel(*program, "blur", argumentNames);
    const Steps steps{static_cast<std::int64_t>(divideUp(shape.height, bands)),
                      std::int64_t{shape.width / 32} * (radius + 2)};
    runInPieces(kernel, steps, call.stop, [&](std::int64_t first, std::int64_t end) {
        kernel.args(
            KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst()), 1, radius,
            buffers.weights.filled(device, std::as_bytes(std::span(weights))), static_cast<int>(margin),
            buffers.rows.reserve(device, bands * (roundUp(shape.width, 16) + 2 * margin) * sizeof(std::int16_t)), first,
            end);
        return kernel.run({bands, 1}, WorkSize{1, 1});
    });
    return true;
}

} // namespace

void deviceBlur(const DeviceCall& call) {
    const Device& device = call.device();
    const Shape& shape = call.src().shape();

    const std::vector<double> doubles = blurWeights(call.values, shape.depth);
    if (blurInTiles(call, doubles) || blurBytes(call, doubles))
        return;
    BuildOptions options = optionsFor(call);
    const bool isSerial = device.info().prefersSerialWork();
    const std::size_t lanes = isSerial ? 16 : 8;
    if (isSerial)
        options.emplace_back("-D SERIAL");
    if (shape.depth == Depth::U8)
        options.emplace_back("-D BYTES");
    const auto program = programFor(call, options);
    const std::vector<float> floats(doubles.begin(), doubles.end());
    const bool isWide = blursInDoubles(shape.depth);
    const std::size_t radius = doubles.size() - 1;
    const std::size_t margin = roundUp(radius * shape.channels, lanes);
    const std::size_t rowBytes = (roundUp(shape.rowSamples(), lanes) + 2 * margin) * (isWide ? 8 : 4);
    constexpr std::size_t scratchLimit = 128 << 20;
    const std::size_t groups =
        std::clamp<std::size_t>(scratchLimit / rowBytes, 1, std::min(4 * device.info().computeUnits, shape.height));
    auto& buffers = call.states.get<BlurBuffers>();
    const cl::Buffer weights =
        buffers.weights.filled(device, isWide ? std::as_bytes(std::span(doubles)) : std::as_bytes(std::span(floats)));

    Kernel kernel(*program, "blur", argumentNames);
    const std::size_t groupSize = isSerial ? 1 : std::min<std::size_t>(256, kernel.groupLimit());
    const std::size_t rounds =
        divideUp(shape.rowSamples(), 8 * groupSize) * (2 * radius + 4) + divideUp(2 * radius, groupSize) * 6;
    const Steps steps{static_cast<std::int64_t>(divideUp(shape.height, groups)), static_cast<std::int64_t>(rounds)};
    runInPieces(kernel, steps, call.stop, [&](std::int64_t first, std::int64_t end) {
        kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst(), shape.channels),
                    shape.channels, static_cast<int>(radius), weights, static_cast<int>(margin),
                    buffers.rows.reserve(device, groups * rowBytes), first, end);
        return kernel.run({groups * groupSize, 1}, WorkSize{groupSize, 1});
    });
}

} // namespace umatscope
