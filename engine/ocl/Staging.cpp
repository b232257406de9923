#include "engine/ocl/Staging.h"

#include "engine/ocl/Status.h"
#include "engine/ocl/UMat.h"

namespace umatscope {
namespace {

constexpr std::size_t bandBytes = 8 << 20;

} // namespace

Staging::Staging(const Device& device)
    : m_queue(device.queue()), m_awaitsUploads(device.isProfiling()),
      m_buffer(allocateBuffer(device, 2 * bandBytes, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR)) {
    cl_int status = CL_SUCCESS;
    m_memory = static_cast<std::byte*>(m_queue.enqueueMapBuffer(m_buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                                2 * bandBytes, nullptr, nullptr, &status));
    check(status, "map memory for transfers");
}

Staging::~Staging() {
    m_queue.enqueueUnmapMemObject(m_buffer, m_memory);
    m_queue.finish();
}

bool Staging::suits(const Device& device, const Image& image) {
    // A driver moves rows of another step slowly. Only many calls repay the making of the memory for that.
    const bool isSlowAtAnySize = device.tenancy() == Tenancy::Library && image.step() != UMat::stepFor(image.shape());
    return device.hasOwnMemory() && !image.isPinned() && (isSlowAtAnySize || image.shape().bytes() >= bandBytes / 4) &&
           image.shape().rowBytes() <= bandBytes / 4;
}

Image Staging::bandFor(const Image& image, std::size_t step, int top) const {
    const auto rows = static_cast<int>(bandBytes / step);
    return {image.shape().cropped({0, top, image.width(), std::min(rows, image.height() - top)}),
            {std::shared_ptr<void>(), m_memory + top / rows % 2 * bandBytes},
            step};
}

void Staging::awaitUpload() {
    if (m_moving() != nullptr)
        check(std::exchange(m_moving, {}).wait(), "upload the image");
}

void Staging::upload(const Image& image, std::size_t step, const Move& write) {
    awaitUpload();
    for (int top = 0; top < image.height();) {
        Image band = bandFor(image, step, top);
        copyPixels(image.view({0, top, band.width(), band.height()}), band);
        awaitUpload();
        m_moving = write(top, band);
        m_queue.flush();
        top += band.height();
    }
    if (m_awaitsUploads)
        awaitUpload();
}

void Staging::download(Image& image, std::size_t step, const Move& read) {
    Image next = bandFor(image, step, 0);
    cl::Event moving = read(0, next);
    for (int top = 0; top < image.height();) {
        check(moving.wait(), "download the image");
        const Image band = next;
        Image rows = image.view({0, top, band.width(), band.height()});
        top += band.height();
        if (top < image.height()) {
            next = bandFor(image, step, top);
            moving = read(top, next);
            m_queue.flush();
        }
        copyPixels(band, rows);
    }
}

} // namespace umatscope
