#include "engine/ocl/UMat.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/ocl/Staging.h"
#include "engine/ocl/Status.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <climits>

namespace umatscope {
namespace {

using Triple = cl::array<cl::size_type, 3>;

cl::Buffer createBuffer(const Device& device, cl_mem_flags flags, std::size_t bytes, void* memory) {
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(device.context(), flags, bytes, memory, &status);
    check(status, fmt::format("allocate {} on {}", byteText(bytes), device.info().name));
    return buffer;
}

/// A driver copies on one core.
bool isWorthMapping(const Device& device, const Shape& shape) {
    return device.sharesHostMemory() && shape.bytes() >= 2 << 20;
}

/// A buffer over page-aligned host memory, which it keeps alive.
cl::Buffer wrapHostMemory(const Device& device, std::shared_ptr<std::byte> memory, std::size_t bytes) {
    using Owner = std::shared_ptr<std::byte>;
    auto owner = std::make_unique<Owner>(std::move(memory));
    cl::Buffer buffer = createBuffer(device, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, owner->get());
    const auto release = [](cl_mem, void* held) { delete static_cast<Owner*>(held); };
    // Wine passes no callback on, so there the driver has to hold the memory itself.
    if (buffer.setDestructorCallback(release, owner.get()) == CL_SUCCESS)
        std::ignore = owner.release();
    else
        buffer = createBuffer(device, CL_MEM_READ_WRITE, bytes, nullptr);
    return buffer;
}

} // namespace

cl::Buffer allocateBuffer(const Device& device, std::size_t bytes, cl_mem_flags flags) {
    if (const DeviceInfo& info = device.info(); bytes > info.maxAllocationBytes) {
        throw Error(fmt::format("the image needs a buffer of {}, and {} allows {}", byteText(bytes), info.name,
                                byteText(info.maxAllocationBytes)),
                    {.needsOtherDevice = true});
    }
    // PoCL grants memory that does not exist, so a CPU device gets ours, which is checked.
    if (device.sharesHostMemory())
        return wrapHostMemory(device, allocatePages(bytes), bytes);
    if ((flags & CL_MEM_ALLOC_HOST_PTR) != 0)
        requireMemory(bytes);
    return createBuffer(device, flags, bytes, nullptr);
}

UMat::UMat(const Device& device, const Shape& shape)
    : UMat(device, shape, allocateBuffer(device, stepFor(shape) * shape.height)) {}

UMat::UMat(const Device& device, const Shape& shape, cl::Buffer buffer)
    : m_device(&device), m_shape(shape), m_allocation(buffer), m_buffer(std::move(buffer)), m_step(stepFor(shape)) {}

UMat UMat::unpadded(const Device& device, const Shape& shape) {
    UMat mat(device, shape);
    mat.m_step = shape.rowBytes();
    mat.m_ownsRowEnds = false;
    return mat;
}

UMat UMat::borrowed(const Device& device, const Shape& shape, cl::Buffer buffer, std::size_t step, std::size_t offset) {
    UMat mat(device, shape, std::move(buffer));
    if (mat.m_buffer.getInfo<CL_MEM_CONTEXT>()() != device.context()())
        throw Error("the image belongs to another OpenCL context than its queue does");
    if (step < shape.rowBytes() ||
        offset + step * (shape.height - 1) + shape.rowBytes() > mat.m_buffer.getInfo<CL_MEM_SIZE>())
        throw Error("the image's step and offset lead beyond its buffer");
    if (step > INT_MAX || offset > INT_MAX)
        throw Error("the image's step or offset is beyond 2 GiB");
    mat.m_step = step;
    mat.m_offset = offset;
    mat.m_ownsRowEnds = false;
    return mat;
}

void UMat::copyTo(UMat& other) const {
    const auto origin = [](const UMat& mat) { return Triple{mat.m_offset % mat.m_step, mat.m_offset / mat.m_step, 0}; };
    const cl::CommandQueue& queue = m_device->queue();
    const std::size_t rowBytes = m_shape.rowBytes();
    cl::Event event;
    check(m_step == rowBytes && other.m_step == rowBytes
              ? queue.enqueueCopyBuffer(m_buffer, other.m_buffer, m_offset, other.m_offset, m_shape.bytes(), nullptr,
                                        &event)
              : queue.enqueueCopyBufferRect(m_buffer, other.m_buffer, origin(*this), origin(other),
                                            Triple{rowBytes, static_cast<std::size_t>(m_shape.height), 1}, m_step, 0,
                                            other.m_step, 0, nullptr, &event),
          "copy the image");
    m_device->recorder().noteLastCommand([event] { check(event.wait(), "copy the image"); });
}

std::size_t UMat::stepFor(const Shape& shape) {
    shape.validate();
    // Long rows also start on a GPU's 128-byte line. On short ones that would waste too much.
    const std::size_t step = roundUp(shape.rowBytes(), shape.rowBytes() < 2048 ? 16 * sampleBytes(shape.depth) : 128);
    if (step > INT_MAX)
        throw Error(fmt::format("a row of {} is too long for a kernel. Choose the host.", byteText(step)));
    return step;
}

void UMat::create(const Shape& shape) {
    if (shape == m_shape)
        return;
    // The old buffer goes first, so that both never take room at once.
    *this = UMat(*m_device);
    *this = UMat(*m_device, shape);
}

bool UMat::isOneStretchWith(std::size_t step) const {
    return step == m_step && (m_step == m_shape.rowBytes() || (m_ownsRowEnds && (m_origin + m_offset) % m_step == 0));
}

void UMat::withMapped(cl_map_flags flags, const std::function<void(Image&)>& use) const {
    const cl::CommandQueue& queue = m_device->queue();
    cl_int status = CL_SUCCESS;
    void* pixels =
        queue.enqueueMapBuffer(m_allocation, CL_TRUE, flags, m_origin + m_offset,
                               m_step * (m_shape.height - 1) + m_shape.rowBytes(), nullptr, nullptr, &status);
    check(status, "map the image");
    const auto unmap = [&](std::byte* mapped) { queue.enqueueUnmapMemObject(m_allocation, mapped); };
    Image image(m_shape, {static_cast<std::byte*>(pixels), unmap}, m_step);
    use(image);
}

void UMat::write(const cl::CommandQueue& queue, const Image& image, cl::Event* event) {
    create(image.shape());
    const cl_bool waits = event == nullptr ? CL_TRUE : CL_FALSE;
    const std::size_t rowBytes = m_shape.rowBytes();
    const std::size_t start = m_origin + m_offset;
    const cl_int status =
        isOneStretchWith(image.step())
            ? queue.enqueueWriteBuffer(m_allocation, waits, start, m_step * (m_shape.height - 1) + rowBytes,
                                       image.rowData(0), nullptr, event)
            : queue.enqueueWriteBufferRect(m_allocation, waits, Triple{start % m_step, start / m_step, 0}, Triple{},
                                           Triple{rowBytes, static_cast<std::size_t>(m_shape.height), 1}, m_step, 0,
                                           image.step(), 0, image.rowData(0), nullptr, event);
    check(status, "upload the image");
}

void UMat::upload(const Image& image) {
    const Timed timed(m_device->recorder(), Event::Kind::Upload, "image");
    create(image.shape());
    if (Staging::suits(*m_device, image)) {
        m_device->staging().upload(image, stagedStep(), [this](int top, Image& band) {
            cl::Event event;
            view({0, top, band.width(), band.height()}).write(m_device->queue(), band, &event);
            m_device->recorder().noteLastCommand([event] { check(event.wait(), "upload the image"); });
            return event;
        });
    } else if (isWorthMapping(*m_device, m_shape)) {
        withMapped(CL_MAP_WRITE, [&](Image& mapped) { copyPixels(image, mapped); });
    } else {
        write(m_device->queue(), image, nullptr);
    }
}

std::shared_ptr<UMat::Arrival> UMat::startUpload(const Image& image) {
    cl::Event event;
    write(m_device->uploadQueue(), image, &event);
    m_device->uploadQueue().flush();
    return std::make_shared<Arrival>(std::move(event), m_device->recorder());
}

void UMat::Arrival::wait() {
    const Timed timed(m_recorder, Event::Kind::Upload, "image");
    check(m_event.wait(), "upload the image");
}

Image UMat::download() const {
    Image image(m_shape);
    download(image);
    return image;
}

void UMat::read(Image& image, bool isPadded, cl::Event* event) const {
    const cl::CommandQueue& queue = m_device->queue();
    const cl_bool waits = event == nullptr ? CL_TRUE : CL_FALSE;
    const std::size_t rowBytes = m_shape.rowBytes();
    const std::size_t start = m_origin + m_offset;
    const cl_int status =
        isOneStretchWith(image.step()) && (isPadded || m_step == rowBytes)
            ? queue.enqueueReadBuffer(m_allocation, waits, start, m_step * (m_shape.height - 1) + rowBytes,
                                      image.rowData(0), nullptr, event)
            : queue.enqueueReadBufferRect(m_allocation, waits, Triple{start % m_step, start / m_step, 0}, Triple{},
                                          Triple{rowBytes, static_cast<std::size_t>(m_shape.height), 1}, m_step, 0,
                                          image.step(), 0, image.rowData(0), nullptr, event);
    check(status, "download the image");
}

void UMat::download(Image& image) const {
    const Timed timed(m_device->recorder(), Event::Kind::Download, "image");
    if (Staging::suits(*m_device, image)) {
        m_device->staging().download(image, stagedStep(), [this](int top, Image& band) {
            cl::Event event;
            view({0, top, band.width(), band.height()}).read(band, true, &event);
            return event;
        });
    } else if (isWorthMapping(*m_device, m_shape)) {
        withMapped(CL_MAP_READ, [&](Image& mapped) { copyPixels(mapped, image); });
    } else {
        read(image, false, nullptr);
    }
}

UMat UMat::view(const Rect& region) const {
    UMat part = *this;
    part.m_shape = m_shape.cropped(region);
    part.m_ownsRowEnds = m_ownsRowEnds && region.x + region.width == m_shape.width;
    part.m_offset += region.y * m_step + region.x * m_shape.pixelBytes();
    if (part.m_offset > INT_MAX) {
        constexpr std::size_t alignment = 1 << 16;
        part.m_origin += part.m_offset / alignment * alignment;
        part.m_offset %= alignment;
        const cl_buffer_region rest{part.m_origin, m_allocation.getInfo<CL_MEM_SIZE>() - part.m_origin};
        cl_int status = CL_SUCCESS;
        part.m_buffer = part.m_allocation.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &rest, &status);
        check(status, "make a view beyond 2 GiB");
    }
    return part;
}

bool UMat::allowsVectors(int width) const {
    return m_offset % (width * sampleBytes(m_shape.depth)) == 0 && (m_ownsRowEnds || m_shape.rowSamples() % width == 0);
}

} // namespace umatscope
