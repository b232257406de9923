#pragma once

#include "engine/image/Image.h"
#include "engine/ocl/Device.h"

namespace umatscope {

/// An image in device memory. Copies and views share the buffer, and pixels move only by `upload` and `download`.
/// Rows are padded to whole vectors of 16 samples, so a kernel can use full vectors at any width.
class UMat {
public:
    /// An upload that is under way. Its end waits for it too.
    class Arrival {
    public:
        Arrival(cl::Event event, Recorder& recorder) : m_event(std::move(event)), m_recorder(recorder) {}
        Arrival(const Arrival&) = delete;
        Arrival& operator=(const Arrival&) = delete;
        ~Arrival() { m_event.wait(); }

        /// Records the time that it still takes.
        void wait();

    private:
        cl::Event m_event;
        Recorder& m_recorder;
    };

    explicit UMat(const Device& device) : m_device(&device) {}
    UMat(const Device& device, const Shape& shape);

    /// Lays an image over `buffer`, which starts with it and holds `stepFor(shape)` bytes for each row.
    UMat(const Device& device, const Shape& shape, cl::Buffer buffer);

    /// Lays an image over a buffer of other code. Like a view, it does not own what lies between its rows.
    /// Throws unless the image lies within the buffer, and the buffer belongs to the device's context.
    static UMat borrowed(const Device& device, const Shape& shape, cl::Buffer buffer, std::size_t step,
                         std::size_t offset);
    /// With no gap between rows, as OpenCV lays out its own.
    static UMat unpadded(const Device& device, const Shape& shape);
    /// The bytes from one padded row to the next.
    static std::size_t stepFor(const Shape& shape);

    /// Gives the UMat this shape, with unspecified pixels. One that has the shape already, view or not, is left alone.
    void create(const Shape& shape);

    void upload(const Image& image);
    /// The same on the device's second queue. No kernel may use this UMat, and the image must stay, until it has
    /// arrived.
    std::shared_ptr<Arrival> startUpload(const Image& image);
    Image download() const;

    /// Into an image of this shape that exists already.
    void download(Image& image) const;

    /// Queues a copy into a UMat of this shape on the same device.
    void copyTo(UMat& other) const;
    /// Whether its rows lie as MatPool lays them out, so that any kernel can use it without touching a neighbour.
    bool isLikeLease() const {
        return m_origin + m_offset == 0 && m_step == m_shape.rowBytes() && m_step == stepFor(m_shape);
    }
    /// A part of this UMat. Its neighbours are not padding, so no kernel may touch them.
    UMat view(const Rect& region) const;

    const Device& device() const { return *m_device; }
    const Shape& shape() const { return m_shape; }
    const cl::Buffer& buffer() const { return m_buffer; }

    /// Both count bytes and fit the `int` arguments of a kernel.
    std::size_t step() const { return m_step; }
    std::size_t offset() const { return m_offset; }

    /// Whether aligned vectors of `width` samples cover every row without touching a neighbour.
    bool allowsVectors(int width) const;

private:
    /// It waits unless it is given an event.
    void write(const cl::CommandQueue& queue, const Image& image, cl::Event* event);
    /// Reads the pixels, and waits as `write` does. If the image `isPadded`, what lies between its rows may be
    /// overwritten.
    void read(Image& image, bool isPadded, cl::Event* event) const;
    /// Whether the rows and an image's with that step are each one stretch of bytes, with only padding between them.
    bool isOneStretchWith(std::size_t step) const;
    /// The bytes from one row to the next while the rows lie in a Staging.
    std::size_t stagedStep() const { return isOneStretchWith(m_step) ? m_step : m_shape.rowBytes(); }
    /// Hands `use` the pixels of a CPU device where they lie, so that all cores can copy them.
    void withMapped(cl_map_flags flags, const std::function<void(Image&)>& use) const;

    const Device* m_device;
    Shape m_shape;
    cl::Buffer m_allocation;
    /// The allocation, or a sub-buffer that starts at `m_origin` where an offset would not fit an `int`.
    cl::Buffer m_buffer;
    std::size_t m_origin = 0;
    std::size_t m_step = 0;
    std::size_t m_offset = 0;
    bool m_ownsRowEnds = true;
};

/// An uninitialised buffer. Throws if the device or the host cannot hold it.
cl::Buffer allocateBuffer(const Device& device, std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE);

} // namespace umatscope
