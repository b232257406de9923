#pragma once

#include "engine/files/Decoded.h"
#include "engine/image/Channel.h"

#include <QString>

namespace umatscope {

inline const char* const defaultSample = ":/samples/camera.png";

/// One page of an image, with the channel that is thresholded.
struct Document {
    /// Starts with ":/" for a bundled sample, and is empty for a pasted image.
    QString path;
    int page = 1;
    Channel channel = Channel::Grey;
    Decoded decoded;
    /// The samples of `channel`.
    Image source;
    /// What sliders span and the view shows from black to white: 0 to 255 on u8, and the data's own range otherwise.
    Range range{0, 255};

    /// Selects the channel and measures its range. Throws Error, naming the file, if there is no such channel.
    static Document make(QString path, int page, Decoded decoded, Channel channel);

    bool empty() const { return source.empty(); }
    bool isFile() const { return !path.isEmpty() && !path.startsWith(":/"); }
    QString title() const;

    /// A file name for the result, such as "scan-threshold.png".
    QString resultName() const;
};

} // namespace umatscope
