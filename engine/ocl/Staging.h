#pragma once

#include "engine/image/Image.h"
#include "engine/ocl/Device.h"

#include <functional>

namespace umatscope {

/// Pinned memory through which ordinary memory reaches a GPU at the speed of the bus, where a driver would copy it on
/// one core. All cores copy one band of rows while the bus moves another.
class Staging {
public:
    /// Queues the transfer of the rows from `top` on, to or from `band`, and gives its event.
    using Move = std::function<cl::Event(int top, Image& band)>;

    explicit Staging(const Device& device);
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging();

    /// Whether it speeds up the transfer of that image.
    static bool suits(const Device& device, const Image& image);

    // Both wait for the transfer, except that the library's uploads leave their last band to the queue.
    // The bands get `step` bytes from one row to the next.
    void upload(const Image& image, std::size_t step, const Move& write);
    void download(Image& image, std::size_t step, const Move& read);

private:
    /// The rows of the image from `top` on, in the half of the memory whose turn it is.
    Image bandFor(const Image& image, std::size_t step, int top) const;

    void awaitUpload();

    cl::CommandQueue m_queue;
    bool m_awaitsUploads;
    /// The transfer that may still read the memory.
    cl::Event m_moving;
    cl::Buffer m_buffer;
    std::byte* m_memory = nullptr;
};

} // namespace umatscope
