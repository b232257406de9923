#pragma once

#include "engine/chain/Request.h"
#include "engine/files/ImageSource.h"
#include "engine/image/Channel.h"

#include <QString>

namespace umatscope {

inline const char* const defaultSample = ":/samples/camera.png";

/// One page of an image, with the channel that is thresholded.
struct Document {
    /// Starts with ":/" for a bundled sample, and is empty for a pasted image.
    Path path;
    /// For reading other pages, on one thread at a time.
    std::shared_ptr<ImageSource> file;
    int page = 1;
    Channel channel = Channel::Grey;
    Decoded decoded;
    Source source;
    /// For a capture, one for each buffer.
    std::vector<BufferView> views;

    /// Throws Error, naming the file, if it cannot be read or has no such page or channel.
    static Document read(const Path& path, int page, Channel channel);

    /// The same for a capture. It shows the first buffer that the launch changed.
    static Document ofCapture(const Path& path);

    /// For a capture: makes what the launch left in a buffer the source.
    void showBuffer(const BufferView& view);

    /// Makes that channel of `decoded` the source.
    void select(Channel wanted);

    bool empty() const { return source.image.empty(); }
    const Shape& shape() const { return source.image.shape(); }
    bool isFile() const;
    QString title() const;

    /// A file name for the result, such as "scan-threshold.png".
    Path resultName() const;
    /// The same for the table of objects.
    Path objectsName() const;
};

} // namespace umatscope
