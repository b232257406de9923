#pragma once

#include "engine/chain/Request.h"
#include "engine/files/ImageSource.h"
#include "engine/image/Channel.h"

#include "engine/capture/BufferView.h"
#include "engine/recipe/Reading.h"

namespace umatscope {

/// The seconds from one page of a stack to the next, when it is played or saved as a video.
inline constexpr double stackInterval = 0.08;

/// One page of an image, with the channel that is thresholded.
struct Document {
    /// Starts with ":/" for a bundled sample, and is empty for a pasted image.
    Path path;
    /// For reading other pages, on one thread at a time.
    std::shared_ptr<ImageSource> file;
    int page = 1;
    Channel channel = Channel::Grey;
    Decoded decoded;
    /// Whether the reading wants the page before.
    bool looksBack = false;
    /// The page before, if the reading looks back and there is one. It is decoded, and `select` makes its source.
    std::shared_ptr<const Document> earlier;
    Source source;
    /// For a capture, one for each buffer.
    std::vector<BufferView> views;
    /// See Reading.
    std::string band;
    NoDataChoice noData;
    Area within;
    std::optional<PixelSize> pixelSize;
    /// See Reading::measured.
    std::map<std::string, Measurand::OtherChannel> otherChannels;
    /// A sentence for each choice, such as a channel, that the file cannot follow.
    std::vector<std::string> substitutions;
    /// What a feed or the window's loader took for it.
    double readingMs = 0;

    /// Throws Error, naming the file, if it cannot be read or has no such page or channel.
    static Document read(const Path& path, const Reading& reading, ImageOpener open, const FrameWish& wish = {});

    /// The same for a capture. It shows the first buffer that the launch changed.
    static Document ofCapture(const Path& path);

    /// For a capture: makes what the launch left in a buffer the source.
    void showBuffer(const BufferView& view);

    /// Decodes from the open file, unless `decoded` is that page and band already. A name that the file gives to a
    /// channel goes before a keyword such as "red". Gives the channel that is then left to select.
    Channel decode(const Reading& reading, const std::stop_token& stop = {}, const FrameWish& wish = {});
    /// Makes that channel of `decoded` the source.
    void select(Channel wanted, const Reading& reading = {});

    bool empty() const { return source.stored().empty(); }
    const Shape& shape() const { return source.image.shape(); }
    bool isFile() const;
    /// Whether it is a frame of a video or a camera.
    bool isFootage() const { return decoded.seconds.has_value(); }
    /// "frame" for a video or a camera, and otherwise "page".
    const char* pageNoun() const { return isFootage() ? "frame" : "page"; }
    std::string title() const;
    /// The keyword, or the band's name, or else its number.
    std::string channelName() const;
    /// What a result is to keep.
    Metadata metadata() const;
    /// Those of the decoder, and those about the channel and the no-data pixels. `thresh` is the one that the user
    /// gave.
    std::vector<std::string> notices(std::optional<double> thresh = {}) const;

    /// A file name for the result, such as "scan-threshold.png" or "stack-GFP-page3-threshold.tif".
    Path resultName(bool allPages = false) const;
    /// The same for the table of objects.
    Path objectsName(bool allPages = false) const;
    /// The same for another thing, such as "-labels.tif".
    Path nameWith(std::string_view ending, bool allPages = false) const;

private:
    void selectSamples(Channel wanted, const Reading& reading);
    void linkPagesBefore(const Reading& reading);
};

} // namespace umatscope
