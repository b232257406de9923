#pragma once

#include "engine/files/Metadata.h"
#include "engine/image/Image.h"

namespace umatscope {

/// An image with all that is to be written of it.
struct SavedPage {
    Image image;
    Metadata metadata;
    /// One bit for each pixel, which is white unless it is 0. The image must have one u8 channel.
    bool isBilevel = false;
    /// Not 0 at pixels that hold no data, where no value in the metadata can mark them. It can be empty.
    Image noDataMask;

    /// As the file holds a row.
    std::size_t rowBytes() const;
    /// Copies a row, with the highest bit first if it is bilevel. The bits that fill its last byte are 0.
    void packRow(int y, std::uint8_t* out, bool setsWhite = true) const;
};

} // namespace umatscope
