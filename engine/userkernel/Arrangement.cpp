#include "engine/userkernel/Arrangement.h"

#include "engine/base/Bytes.h"
#include "engine/base/Memory.h"
#include "engine/base/Text.h"

#include <CL/opencl.hpp>

#include <cstring>

namespace umatscope {
namespace {

int storedChannels(const Holding& holding) {
    return holding.isImageObject() && holding.shape.channels == 3 ? 4 : holding.shape.channels;
}

ImageForm imageFormOf(const Holding& holding, std::size_t buffer) {
    constexpr std::array forFloats{CL_UNORM_INT8, CL_SNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT16, 0, CL_FLOAT};
    constexpr std::array forWholes{CL_UNSIGNED_INT8, CL_SIGNED_INT8,  CL_UNSIGNED_INT16,
                                   CL_SIGNED_INT16,  CL_SIGNED_INT32, 0};
    constexpr std::array orders{CL_R, CL_RG, CL_RGBA, CL_RGBA};
    const Shape& shape = holding.shape;
    const auto& types = holding.argument.form == BoundArgument::Form::FloatImage ? forFloats : forWholes;
    return {buffer,
            CL_MEM_OBJECT_IMAGE2D,
            static_cast<std::uint64_t>(orders.at(shape.channels - 1)),
            static_cast<std::uint64_t>(types.at(static_cast<std::size_t>(shape.depth))),
            storedChannels(holding) * sampleBytes(shape.depth),
            {static_cast<std::uint64_t>(shape.width), static_cast<std::uint64_t>(shape.height), 1}};
}

Holding holdingFor(const BoundArgument& argument, const KernelPlan& plan, const Arrangement::Placer& place) {
    if (!argument.isImage())
        return {{.bytes = argument.entries * ValueType::of(argument.type).bytes()}, argument};
    Holding holding{{}, argument, argument.shapeIn(plan)};
    const std::size_t row = sampleBytes(holding.shape.depth) * storedChannels(holding) * holding.shape.width;
    static_cast<Placing&>(holding) =
        holding.isImageObject() ? Placing{row, 0, row * holding.shape.height} : place(argument, holding.shape);
    return holding;
}

Capture::Passed passedInt(std::size_t number) {
    return {.bytes = ByteWriter()(static_cast<std::int32_t>(number)).bytes()};
}

Capture::Passed passedLanes(const BoundArgument& argument) {
    const ValueType type = ValueType::of(argument.type);
    std::string bytes;
    for (const double lane : argument.lanes)
        bytes += visitScalar(*type.scalar,
                             [&]<class Number>(Number) { return ByteWriter()(static_cast<Number>(lane)).bytes(); });
    bytes.resize(type.bytes());
    return {.bytes = bytes};
}

/// The size that a kernel is told of an image. Only a further source can differ from the result.
Capture::Passed passedSize(const BoundArgument& size, const BoundArgument& image, KernelPlan plan) {
    if (image.gets == BoundArgument::Gets::Further)
        plan.result = image.shapeIn(plan);
    return passedInt(size.gets == BoundArgument::Gets::Rows ? plan.result.height : plan.columns());
}

} // namespace

std::string Holding::pack(const Image& image, std::uint8_t filling) const {
    std::string packed(bytes, static_cast<char>(filling));
    const std::size_t stored = storedChannels(*this) * sampleBytes(shape.depth);
    const std::size_t run = stored == shape.pixelBytes() ? shape.rowBytes() : shape.pixelBytes();
    for (int y = 0; y < shape.height; ++y) {
        for (std::size_t x = 0; x * run < shape.rowBytes(); ++x)
            std::memcpy(&packed[offset + y * step + x * stored], image.rowData(y) + x * run, run);
    }
    return packed;
}

Image Holding::unpack(std::string_view packed) const {
    Image image(shape);
    const std::size_t stored = storedChannels(*this) * sampleBytes(shape.depth);
    const std::size_t run = stored == shape.pixelBytes() ? shape.rowBytes() : shape.pixelBytes();
    for (int y = 0; y < shape.height; ++y) {
        for (std::size_t x = 0; x * run < shape.rowBytes(); ++x)
            std::memcpy(image.rowData(y) + x * run, &packed[offset + y * step + x * stored], run);
    }
    return image;
}

Arrangement::Arrangement(const KernelPlan& plan, const KernelFindings& found, const Placer& place) {
    using enum BoundArgument::Gets;
    using Kind = Capture::Passed::Kind;
    const WorkSize local = found.local.value();
    launch = {.kernel = found.entry,
              .source = plan.source,
              .options = join(plan.options, " "),
              .range = {2, {plan.global().x, plan.global().y}, {local.x, local.y}}};
    for (const BoundArgument& argument : found.arguments) {
        Capture::Passed& passed = launch.arguments.emplace_back();
        switch (argument.gets) {
        case Step:
        case Offset:
            passed = passedInt(argument.gets == Step ? holdings.back().step : holdings.back().offset);
            break;
        case Rows:
        case Columns:
            passed = passedSize(argument, found.arguments[argument.owner], plan);
            break;
        case Numbers:
            passed = passedLanes(argument);
            break;
        case Local:
            passed = {Kind::Local, argument.localBytes(local)};
            break;
        case Sampler:
            passed = {Kind::Sampler, 0, ByteWriter()(plan.samplerFor(argument.name)).bytes()};
            break;
        default:
            passed = {Kind::Memory, holdings.size()};
            if (holdings.emplace_back(holdingFor(argument, plan, place)).isImageObject())
                launch.images.push_back(imageFormOf(holdings.back(), passed.number));
        }
    }
}

} // namespace umatscope
