#pragma once

#include "engine/files/Metadata.h"
#include "engine/image/Image.h"

namespace umatscope {

/// What objects are measured on, beside their mask.
struct Measurand {
    struct OtherChannel {
        Image image;
        /// Where this channel holds no data. It can be empty.
        Image noDataMask;
        /// Why the image is empty.
        std::string failure;

        bool operator==(const OtherChannel& other) const {
            return image.isSame(other.image) && noDataMask.isSame(other.noDataMask);
        }
    };

    /// By the names that they were asked for with.
    std::map<std::string, OtherChannel> channels;
    std::optional<PixelSize> pixelSize;
    /// The grey of the source, if the host has it.
    Image grey;
};

} // namespace umatscope
