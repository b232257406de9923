#pragma once

#include <cstdint>
#include <string>

namespace umatscope {

/// The part of one buffer of a launch that its kernel may use. All numbers count bytes.
struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    /// It is 0 unless the buffer is an image with gaps between its rows.
    std::uint64_t step = 0;
    /// It is 0 unless the buffer is an image.
    std::uint64_t rowBytes = 0;
    /// The kernel takes no step for this source, so no test image can put gaps between its rows.
    bool isPackedSource = false;
    bool isReadOnly = false;
    /// The launch writes to it, so work-items can race there.
    bool isWritten = false;
    bool startsUnset = false;
    /// Such as "the 200 entries of h". Empty for a captured buffer.
    std::string description;

    static void fields(auto& self, auto& archive) {
        archive(self.offset, self.bytes, self.step, self.rowBytes, self.isPackedSource, self.isReadOnly, self.isWritten,
                self.startsUnset, self.description);
    }
};

} // namespace umatscope
