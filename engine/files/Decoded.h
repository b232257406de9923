#pragma once

#include "engine/image/Image.h"

#include "engine/files/Metadata.h"
#include "engine/image/Yuv.h"
#include <string>
#include <vector>

namespace umatscope {

/// Whether a file's compression gives back the values that were saved.
struct Coding {
    /// Some codings have a lossless mode, and do not say whether it was used.
    enum class Loss : std::uint8_t { None, Possible, Certain };

    /// Such as "JPEG". It is empty where nothing is lost.
    std::string name;
    Loss loss = Loss::None;
};

/// One page of an image file. Its 1 to 4 channels are grey, grey and alpha, RGB or RGBA.
struct Decoded {
    Image image;
    int pages = 1;
    /// What the user should know about how the file was read.
    std::vector<std::string> notices;
    /// The Exif orientation that is still to be applied, where 1 is upright.
    int orientation = 1;
    Metadata metadata;
    /// Not 0 where the file says that there is no data, by other means than a value of `image`. It can be empty.
    Image missing;
    /// Where `image` is one colour of a u8 RGB page: that page, whose colours decide together what is no-data.
    Image colours;
    /// Where `image` holds the colours of a palette: the numbers that the file stores.
    Image indices;
    /// Of the channels that can be asked for by number. A name can be empty.
    std::vector<std::string> channelNames;
    /// Which of those `image` is, from 1. It is 0 for the whole page.
    int channel = 0;
    /// Where `pages` are planes of a hyperstack: those of all its channels, or of the one that was asked for.
    std::optional<StackAxes> axes;
    /// Whether the numbered channels are pages of their own, as in a hyperstack.
    bool hasChannelPlanes = false;
    /// Whether the pages have axes, but in an order that `axes` cannot describe.
    bool hasUnkeptAxes = false;
    /// Counted through the whole file, whatever the channel.
    int filePage = 1;
    /// Of a video's or a camera's frame, from the first one's.
    std::optional<double> seconds;
    /// A camera has no last page, and gives each only once.
    bool isLive = false;
    /// A camera's frames since the last one read, which nobody will see.
    int droppedFrames = 0;
    /// For a reader that has asked for it. `image` then has only a shape.
    Yuv coded;
    Coding coding;
    /// What makes OpenCV's readers give other pixels for this page, such as "a TIFF in planes". Empty if nothing does.
    std::string unlikeOpenCv;
    /// Of a camera, such as "mjpeg at 30 fps".
    std::string cameraMode;

    bool hasPicture() const { return !image.empty() || coded; }
    bool hasMorePages() const { return pages > 1 || isLive; }
    /// Keeps only the channel of that number or name, unless the name is empty or the decoder has done so already.
    void narrowTo(std::string_view wanted);
    /// Makes it one of that many frames, which lie `interval` seconds apart on average.
    void placeInTime(int frame, int frames, double time, double interval);
};

inline constexpr std::string_view animationNotice = "The file is an animation, and only its first frame is used.";

inline constexpr std::string_view cmykNotice = "The file is in CMYK, and is converted to RGB without a colour profile.";
inline constexpr std::string_view endMarkerNotice = "The file lacks its end marker, but all of its pixels are there.";

/// While it lives, this thread refuses images that need more than so many bytes. It bounds reading ahead.
class DecodingCap {
public:
    explicit DecodingCap(std::uint64_t bytes);
    DecodingCap(const DecodingCap&) = delete;
    DecodingCap& operator=(const DecodingCap&) = delete;
    ~DecodingCap();
};

/// Throws if the size that a header gives is past the limit. It allocates nothing.
Shape checkedShape(std::uint64_t width, std::uint64_t height, int channels, Depth depth);

/// Throws unless a file of `pages` pages has that one.
void requirePage(int page, int pages);

/// The number, from 1, of the channel that has `wanted` as its number or its name. Throws if there is none.
int findChannel(std::span<const std::string> names, std::string_view wanted);

} // namespace umatscope
