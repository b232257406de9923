#include "engine/userkernel/binding/Arrangement.h"

#include "engine/base/Bytes.h"
#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/ocl/UMat.h"
#include "engine/userkernel/binding/PassSizes.h"

#include <CL/opencl.hpp>

#include <cstring>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;

std::string bytesOf(const BoundArgument& argument, const NumberList& lanes) {
    const ValueType type = ValueType::of(argument.type);
    std::string bytes;
    for (const double lane : lanes)
        bytes += visitScalar(*type.scalar,
                             [&]<class Number>(Number) { return ByteWriter()(static_cast<Number>(lane)).bytes(); });
    bytes.resize(type.bytes());
    return bytes;
}

Holding holdingFor(const BoundArgument& argument, const BoundPass& pass, const PassSizes& sizes,
                   const Arrangement::Placer& place) {
    Holding holding{{}, argument};
    if (!argument.isImage()) {
        holding.content = argument.isIndirect ? bytesOf(argument, sizes.lanesOf(argument)) : "";
        holding.bytes = (argument.isIndirect ? 1 : sizes.entriesOf(argument)) * ValueType::of(argument.type).bytes();
        return holding;
    }
    holding.shape = sizes.shapeOf(argument);
    holding.border = sizes.borderOf(argument);
    static_cast<Placing&>(holding) =
        argument.form == BoundArgument::Form::Stepped ? place(argument, holding.shape) : Placing::packed(holding.shape);
    // The last work-item of a launch with one axis may take a whole vector.
    if (argument.form == BoundArgument::Form::Packed && pass.order == BoundPass::Order::Flat)
        holding.bytes = roundUp(holding.bytes, divideUp(std::max<std::size_t>(1, pass.item.x), pass.shown.channels) *
                                                   holding.shape.pixelBytes());
    return holding;
}

} // namespace

Placing paddedPlacing(const BoundArgument& /*image*/, const Shape& shape) {
    return {UMat::stepFor(shape), 0, UMat::stepFor(shape) * shape.height};
}

std::string Holding::pack(const Image& image, std::uint8_t filling) const {
    std::string packed(bytes, static_cast<char>(filling));
    for (int y = 0; y < shape.height; ++y)
        std::memcpy(&packed[offset + y * step], image.rowData(y), shape.rowBytes());
    return packed;
}

Image Holding::unpack(std::string_view packed) const {
    Image image(shape);
    for (int y = 0; y < shape.height; ++y)
        std::memcpy(image.rowData(y), &packed[offset + y * step], shape.rowBytes());
    return image;
}

ImageForm Holding::imageForm(std::size_t buffer) const {
    constexpr std::array forFloats{CL_UNORM_INT8, CL_SNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT16, 0, CL_FLOAT, 0};
    constexpr std::array forWholes{
        CL_UNSIGNED_INT8, CL_SIGNED_INT8, CL_UNSIGNED_INT16, CL_SIGNED_INT16, CL_SIGNED_INT32, 0, 0};
    const auto& types = argument.form == BoundArgument::Form::FloatImage ? forFloats : forWholes;
    return {buffer,
            CL_MEM_OBJECT_IMAGE2D,
            static_cast<std::uint64_t>(shape.channels == 1 ? CL_R : CL_RGBA),
            static_cast<std::uint64_t>(types.at(static_cast<std::size_t>(shape.depth))),
            shape.pixelBytes(),
            {static_cast<std::uint64_t>(shape.width), static_cast<std::uint64_t>(shape.height), 1}};
}

Arrangement::Arrangement(const KernelPlan& plan, const BoundPass& pass, const Placer& place) {
    using Kind = Capture::Passed::Kind;
    const PassSizes sizes(plan, pass);
    launch = {.kernel = pass.entry, .source = plan.source, .options = join(plan.options, " "), .range = sizes.range()};
    for (const BoundArgument& argument : pass.arguments) {
        Capture::Passed& passed = launch.arguments.emplace_back();
        if (argument.gets == Gets::Step || argument.gets == Gets::Offset) {
            const std::size_t bytes = argument.gets == Gets::Step ? holdings.back().step : holdings.back().offset;
            passed.bytes = bytesOf(argument, {static_cast<double>(bytes)});
        } else if ((argument.gets == Gets::Formula || argument.gets == Gets::Sliders) && !argument.isIndirect) {
            passed.bytes = bytesOf(argument, sizes.lanesOf(argument));
        } else if (argument.gets == Gets::Local) {
            passed = {Kind::Local, sizes.entriesOf(argument) * ValueType::of(argument.type).bytes()};
        } else if (argument.gets == Gets::Sampler) {
            passed = {Kind::Sampler, 0, ByteWriter()(plan.samplerFor(argument.name)).bytes()};
        } else {
            passed = {Kind::Memory, holdings.size()};
            holdings.push_back(holdingFor(argument, pass, sizes, place));
            if (argument.isImageObject())
                launch.images.push_back(holdings.back().imageForm(passed.number));
        }
    }
}

} // namespace umatscope
