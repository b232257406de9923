#include "engine/own/helper/SharedImage.h"

#include "engine/base/Error.h"
#include "engine/base/Memory.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace umatscope {

namespace {

Shape shapeForBytes(std::size_t bytes) {
    constexpr int rowBytes = 4096;
    return {rowBytes, static_cast<int>(divideUp(bytes, rowBytes))};
}

} // namespace

SharedImage::SharedImage(const Shape& shape) : m_file(memfd_create("umatscope-pixels", MFD_CLOEXEC)) {
    requireMemory(shape.bytes());
    if (!m_file || ftruncate(m_file.get(), static_cast<off_t>(shape.bytes())) != 0)
        throw Error("cannot create shared memory: " + systemErrorText());
    m_pixels = mapImage(m_file, shape, Access::Write);
}

Image SharedImage::lend() {
    m_lent = true;
    return {shape(),
            {m_pixels.rowData(0), [self = shared_from_this()](std::byte*) { self->m_lent = false; }},
            m_pixels.step()};
}

Image mapImage(const Descriptor& file, const Shape& shape, Access access) {
    const std::size_t bytes = shape.bytes();
    void* memory = mmap(nullptr, bytes, PROT_READ | (access == Access::Write ? PROT_WRITE : 0),
                        MAP_SHARED | MAP_POPULATE, file.get(), 0);
    if (memory == MAP_FAILED)
        throw Error("cannot map shared memory: " + systemErrorText());
    return {shape,
            {static_cast<std::byte*>(memory), [bytes](std::byte* pages) { munmap(pages, bytes); }},
            shape.rowBytes()};
}

std::shared_ptr<SharedImage> shareBytes(std::string_view bytes) {
    auto shared = std::make_shared<SharedImage>(shapeForBytes(bytes.size()));
    bytes.copy(reinterpret_cast<char*>(shared->pixels().rowData(0)), bytes.size());
    return shared;
}

Image mapBytes(const Descriptor& file) {
    return mapImage(file, shapeForBytes(lseek(file.get(), 0, SEEK_END)), Access::Read);
}

std::uint64_t identityOf(const Descriptor& file) {
    struct stat status {};
    if (fstat(file.get(), &status) != 0)
        throw Error("cannot use shared memory: " + systemErrorText());
    return status.st_ino;
}

} // namespace umatscope
