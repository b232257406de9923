#pragma once

#include "engine/capture/Capture.h"
#include "engine/ocl/KernelArg.h"
#include "engine/userkernel/staging/GuardedBuffer.h"

namespace umatscope {

/// One buffer of a launch on the device: plain memory between guards, or an OpenCL image.
class LaunchMemory {
public:
    /// `form` is null for plain memory. Throws Error if the device has no such images.
    LaunchMemory(const Device& device, std::size_t bytes, const ImageForm* form);

    bool suits(std::size_t bytes, const ImageForm* form) const;
    KernelArg::Value value() const;
    /// It is 0 for plain memory.
    std::uint64_t pixelBytes() const { return m_form.pixelBytes; }
    /// For plain memory.
    const GuardedBuffer& buffer() const { return *m_buffer; }

    void write(std::string_view bytes) const;
    std::string read() const;
    /// For an OpenCL image of that image's size.
    void write(const Image& image) const;
    void read(Image& image) const;
    /// Copies as many bytes as both have, and waits.
    void copyTo(const LaunchMemory& other) const;
    void wipe(std::uint8_t with) const;
    /// See GuardedBuffer for these two.
    void guardWith(std::uint8_t with) {
        if (m_buffer)
            m_buffer->guardWith(with);
    }
    std::string damage() const { return m_buffer ? m_buffer->damage() : ""; }

private:
    const Device& m_device;
    std::size_t m_bytes;
    std::optional<GuardedBuffer> m_buffer;
    ImageForm m_form;
    cl::Memory m_image;
    mutable std::unique_ptr<LaunchMemory> m_filling;
};

/// Throws Error if the device has no such images.
cl::Memory makeImageObject(const Device& device, const ImageForm& form);
void writeImageObject(const Device& device, const cl::Memory& image, const ImageForm& form, std::string_view bytes);

/// A handle as a kernel takes it. Whoever passes it keeps its object alive.
template <class Object>
RawValue handleOf(const Object& object) {
    void* const handle = object.get();
    return {std::string(reinterpret_cast<const char*>(&handle), sizeof(handle))};
}

} // namespace umatscope
