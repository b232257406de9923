#include "engine/userkernel/staging/LaunchMemory.h"

#include "engine/ocl/Status.h"
#include "engine/platform/Error.h"

namespace umatscope {
namespace {

constexpr std::array<std::size_t, 3> imageOrigin{};

std::array<std::size_t, 3> regionOf(const ImageForm& form) {
    return {form.region[0], form.region[1], form.region[2]};
}

} // namespace

cl::Memory makeImageObject(const Device& device, const ImageForm& form) {
    const cl_image_format format{static_cast<cl_channel_order>(form.channelOrder),
                                 static_cast<cl_channel_type>(form.channelType)};
    cl_image_desc description{};
    description.image_type = static_cast<cl_mem_object_type>(form.objectType);
    description.image_width = form.region[0];
    description.image_height = form.region[1];
    (form.objectType == CL_MEM_OBJECT_IMAGE3D ? description.image_depth : description.image_array_size) =
        form.region[2];
    cl_int status = CL_SUCCESS;
    cl::Memory image(clCreateImage(device.context().get(), CL_MEM_READ_WRITE, &format, &description, nullptr, &status),
                     false);
    check(status, "make an image of that format and size");
    std::size_t pixelBytes = 0;
    clGetImageInfo(image.get(), CL_IMAGE_ELEMENT_SIZE, sizeof(pixelBytes), &pixelBytes, nullptr);
    if (pixelBytes != form.pixelBytes)
        throw Error("an image's bytes do not suit its format");
    return image;
}

void writeImageObject(const Device& device, const cl::Memory& image, const ImageForm& form, std::string_view bytes) {
    check(clEnqueueWriteImage(device.queue().get(), image.get(), CL_TRUE, imageOrigin.data(), regionOf(form).data(), 0,
                              0, bytes.data(), 0, nullptr, nullptr),
          "upload an image");
}

LaunchMemory::LaunchMemory(const Device& device, std::size_t bytes, const ImageForm* form)
    : m_device(device), m_bytes(bytes) {
    if (form == nullptr)
        m_buffer.emplace(device, bytes);
    else
        m_image = makeImageObject(device, m_form = *form);
}

bool LaunchMemory::suits(std::size_t bytes, const ImageForm* form) const {
    return bytes == m_bytes && m_form == (form != nullptr ? *form : ImageForm());
}

KernelArg::Value LaunchMemory::value() const {
    return m_buffer ? KernelArg::Value(m_buffer->inside()) : handleOf(m_image);
}

void LaunchMemory::write(std::string_view bytes) const {
    if (m_buffer) {
        m_buffer->write(bytes);
        return;
    }
    const Timed timed(m_device.recorder(), Event::Kind::Upload, "image");
    writeImageObject(m_device, m_image, m_form, bytes);
}

std::string LaunchMemory::read() const {
    std::string bytes(m_bytes, '\0');
    if (m_buffer) {
        m_buffer->read(bytes);
        return bytes;
    }
    const Timed timed(m_device.recorder(), Event::Kind::Download, "image");
    check(clEnqueueReadImage(m_device.queue().get(), m_image.get(), CL_TRUE, imageOrigin.data(),
                             regionOf(m_form).data(), 0, 0, bytes.data(), 0, nullptr, nullptr),
          "download an image");
    return bytes;
}

void LaunchMemory::write(const Image& image) const {
    const Timed timed(m_device.recorder(), Event::Kind::Upload, "image");
    check(clEnqueueWriteImage(m_device.queue().get(), m_image.get(), CL_TRUE, imageOrigin.data(),
                              regionOf(m_form).data(), image.step(), 0, image.rowData(0), 0, nullptr, nullptr),
          "upload an image");
}

void LaunchMemory::read(Image& image) const {
    const Timed timed(m_device.recorder(), Event::Kind::Download, "image");
    check(clEnqueueReadImage(m_device.queue().get(), m_image.get(), CL_TRUE, imageOrigin.data(),
                             regionOf(m_form).data(), image.step(), 0, image.rowData(0), 0, nullptr, nullptr),
          "download an image");
}

void LaunchMemory::copyTo(const LaunchMemory& other) const {
    cl_command_queue queue = m_device.queue().get();
    // PoCL 3 crashes when it copies between an image and a sub-buffer.
    constexpr std::size_t start = GuardedBuffer::guardBytes;
    cl_mem from = m_buffer ? m_buffer->whole().get() : m_image.get();
    cl_mem to = other.m_buffer ? other.m_buffer->whole().get() : other.m_image.get();
    const std::array region = regionOf(m_buffer ? other.m_form : m_form);
    const std::size_t* origin = imageOrigin.data();
    check(m_buffer && other.m_buffer ? clEnqueueCopyBuffer(queue, from, to, start, start,
                                                           std::min(m_bytes, other.m_bytes), 0, nullptr, nullptr)
          : m_buffer ? clEnqueueCopyBufferToImage(queue, from, to, start, origin, region.data(), 0, nullptr, nullptr)
          : other.m_buffer
              ? clEnqueueCopyImageToBuffer(queue, from, to, origin, region.data(), start, 0, nullptr, nullptr)
              : clEnqueueCopyImage(queue, from, to, origin, origin, region.data(), 0, nullptr, nullptr),
          "copy an image");
    check(m_device.queue().finish(), "copy an image");
}

void LaunchMemory::wipe(std::uint8_t with) const {
    if (m_buffer) {
        m_buffer->wipe(with);
        return;
    }
    // A colour to fill an image with would be converted to its format, so the bytes come from a buffer.
    if (!m_filling)
        m_filling = std::make_unique<LaunchMemory>(m_device, m_bytes, nullptr);
    m_filling->m_buffer->wipe(with);
    m_filling->copyTo(*this);
}

} // namespace umatscope
