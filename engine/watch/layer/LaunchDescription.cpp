#include "engine/watch/layer/LaunchDescription.h"

#include <cstring>

namespace umatscope {
namespace {

template <class Object>
Object handleIn(const PassedArgument& argument) {
    Object object = nullptr;
    std::memcpy(static_cast<void*>(&object), argument.bytes.data(), argument.bytes.size());
    return object;
}

ImageForm formOfImage(cl_mem image, std::size_t buffer) {
    const auto side = [image](cl_image_info name) {
        return std::max<std::uint64_t>(1, queried<std::size_t>(driver().clGetImageInfo, image, name));
    };
    const auto format = queried<cl_image_format>(driver().clGetImageInfo, image, CL_IMAGE_FORMAT);
    return {buffer,
            queried<cl_mem_object_type>(driver().clGetMemObjectInfo, image, CL_MEM_TYPE),
            format.image_channel_order,
            format.image_channel_data_type,
            side(CL_IMAGE_ELEMENT_SIZE),
            {side(CL_IMAGE_WIDTH), side(CL_IMAGE_HEIGHT), std::max(side(CL_IMAGE_DEPTH), side(CL_IMAGE_ARRAY_SIZE))}};
}

SamplerMode modeOf(cl_sampler sampler) {
    const auto ask = [sampler](cl_sampler_info name) {
        return queried<cl_uint>(driver().clGetSamplerInfo, sampler, name);
    };
    return {ask(CL_SAMPLER_NORMALIZED_COORDS), ask(CL_SAMPLER_ADDRESSING_MODE), ask(CL_SAMPLER_FILTER_MODE)};
}

} // namespace

LaunchDescription::LaunchDescription(const LaunchBegun& launch)
    : capture{.kernel = launch.kernel, .range = launch.range} {
    for (const PassedArgument& argument : launch.arguments)
        add(argument);
}

void LaunchDescription::add(const PassedArgument& argument) {
    using Kind = PassedArgument::Kind;
    using Passed = Capture::Passed;
    if (argument.kind == Kind::Scalar) {
        capture.arguments.push_back({Passed::Kind::Bytes, 0, argument.bytes});
    } else if (argument.kind == Kind::Local) {
        capture.arguments.push_back({Passed::Kind::Local, argument.size});
    } else if (argument.kind == Kind::Sampler) {
        capture.arguments.push_back(
            {Passed::Kind::Sampler, 0, ByteWriter()(modeOf(handleIn<cl_sampler>(argument))).bytes()});
    } else if (argument.kind == Kind::Buffer || argument.kind == Kind::Image) {
        capture.arguments.push_back({Passed::Kind::Memory, indexOf(argument)});
    } else if (refusal.empty()) {
        refusal = "its argument " + std::to_string(capture.arguments.size() + 1) + " is " +
                  (argument.kind == Kind::Unset ? "not set" : "an SVM pointer, which cannot be replayed");
    }
}

std::size_t LaunchDescription::indexOf(const PassedArgument& argument) {
    auto* memory = handleIn<cl_mem>(argument);
    const auto index = static_cast<std::size_t>(std::ranges::find(buffers, memory) - buffers.begin());
    if (index < buffers.size())
        return index;
    buffers.push_back(memory);
    sizes.push_back(argument.size);
    if (argument.kind == PassedArgument::Kind::Image) {
        const ImageForm& form = capture.images.emplace_back(formOfImage(memory, index));
        sizes.back() = form.pixelBytes * form.region[0] * form.region[1] * form.region[2];
        if (form.objectType == CL_MEM_OBJECT_IMAGE1D_ARRAY || form.objectType == CL_MEM_OBJECT_IMAGE1D_BUFFER)
            refusal = "it takes an image1d_array_t or an image1d_buffer_t, which cannot be replayed";
    }
    return index;
}

} // namespace umatscope
