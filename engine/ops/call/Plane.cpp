#include "engine/ops/call/Plane.h"

#include "engine/ops/nodata/NoDataMask.h"
#include <atomic>

namespace umatscope {
namespace {

std::uint64_t nextSerial() {
    static std::atomic<std::uint64_t> count;
    return ++count;
}

} // namespace

Plane::Plane(Image image) : m_shape(image.shape()), m_serial(nextSerial()), m_image(std::move(image)) {}

Plane::Plane(std::shared_ptr<UMat> mat, MatPool& pool)
    : m_shape(mat->shape()), m_serial(nextSerial()), m_mat(std::move(mat)), m_pool(&pool) {}

Plane::Plane(const Shape& shape, MatPool& pool, std::function<std::shared_ptr<UMat>()> unpack)
    : m_shape(shape), m_serial(nextSerial()), m_unpack(std::move(unpack)), m_pool(&pool) {}

void Plane::unpack() const {
    if (m_unpack)
        m_mat = m_unpack();
    m_unpack = nullptr;
}

const std::shared_ptr<UMat>& Plane::samplesOnDevice() const {
    if (m_unpack) {
        const Helping helping(m_pool->device().recorder());
        unpack();
    }
    return m_mat;
}

const Image& Plane::onHost() {
    m_image = download();
    return m_image;
}

const UMat& Plane::onDevice(MatPool& pool) {
    if (!samplesOnDevice()) {
        m_mat = pool.inPlace(m_image);
        m_liesInPlace = m_mat != nullptr;
    }
    if (!m_mat) {
        std::shared_ptr<UMat> mat = pool.lease(m_shape);
        mat->upload(m_image);
        m_mat = std::move(mat);
    }
    if (m_arrival)
        std::exchange(m_arrival, {})->wait();
    return *m_mat;
}

void Plane::sendAhead(MatPool& pool) {
    // On a CPU device there is no bus, and the copy would only take a core from the kernels.
    if (pool.device().sharesHostMemory())
        return;
    std::shared_ptr<UMat> mat = pool.lease(m_shape);
    m_arrival = mat->startUpload(m_image);
    m_mat = std::move(mat);
}

void Plane::leaveDevice() {
    m_arrival.reset();
    if (!m_image.empty() && !m_liesInPlace)
        m_mat.reset();
}

Image Plane::download() const {
    return m_image.empty() ? m_pool->toHost(samplesOnDevice()) : m_image;
}

Image Plane::part(const Rect& region) const {
    return m_image.empty() ? samplesOnDevice()->view(region).download() : m_image.view(region);
}

PieceSamples Plane::validSamplesIn(const Rect& region) {
    return PieceSamples::of(
        m_shape.depth, validSamples(onHost().view(region), noDataMask ? noDataMask->onHost().view(region) : Image()));
}

} // namespace umatscope
