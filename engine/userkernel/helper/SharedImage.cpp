#include "engine/userkernel/helper/SharedImage.h"

#include "engine/base/Memory.h"
#include "engine/platform/Error.h"

namespace umatscope {

namespace {

Shape shapeForBytes(std::size_t bytes) {
    constexpr int rowBytes = 4096;
    return {rowBytes, static_cast<int>(divideUp(bytes, rowBytes))};
}

} // namespace

SharedImage::SharedImage(const Shape& shape) {
    requireMemory(shape.bytes());
    m_file = makeSharedMemory(shape.bytes());
    m_pixels = mapImage(m_file, shape, Access::Write);
}

Image SharedImage::lend() {
    m_lent = true;
    return {shape(),
            {m_pixels.rowData(0), [self = shared_from_this()](std::byte*) { self->m_lent = false; }},
            m_pixels.step()};
}

Image mapImage(const Handle& file, const Shape& shape, Access access) {
    return {shape, mapShared(file, shape.bytes(), access), shape.rowBytes()};
}

std::shared_ptr<SharedImage> shareBytes(std::string_view bytes) {
    auto shared = std::make_shared<SharedImage>(shapeForBytes(bytes.size()));
    bytes.copy(reinterpret_cast<char*>(shared->pixels().rowData(0)), bytes.size());
    return shared;
}

Image mapBytes(const Handle& file) {
    return mapImage(file, shapeForBytes(sizeOf(file)), Access::Read);
}

} // namespace umatscope
