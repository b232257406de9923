#pragma once

#include "engine/userkernel/binding/Arrangement.h"
#include "engine/userkernel/staging/LaunchMemory.h"

namespace umatscope {

/// A buffer that a user's kernel keeps on the device between its runs.
struct HeldMemory {
    Holding holding;
    LaunchMemory memory;
    /// Of an upload: its file, which is kept so that no other gets its identity.
    Image pixels;
    /// The file and the serial of the input that it holds, or was made from.
    std::pair<std::uint64_t, std::uint64_t> stamp;

    HeldMemory(const Holding& wanted, const Device& device);

    /// Whether that holding can use this memory as it lies.
    bool suits(const Holding& wanted) const;
    void upload(const Image& image) const;
    void download(Image& into) const;
    Image download() const;
};

} // namespace umatscope
