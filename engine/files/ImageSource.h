#pragma once

#include "engine/base/FileReader.h"
#include "engine/base/Files.h"
#include "engine/files/Footage.h"
#include "engine/files/Input.h"
#include "engine/files/Signatures.h"

#include <memory>

namespace umatscope {

struct TiffIndex;

/// A decoder that the application brings, such as BMP's, which needs a library that the engine must not use.
struct ExtraDecoder {
    Format format = Format::Unknown;
    Decoded (*read)(Input& input) = nullptr;
};

/// An open image file or video, of whatever format its content shows. Its pages are found once, by the first read.
/// It serves one thread at a time. Every Error names the file and the cause.
class ImageSource {
public:
    /// It also takes a name such as "camera:0".
    explicit ImageSource(const Path& path, ExtraDecoder extra = {});
    /// For bytes that are in no file. `name` stands in errors.
    ImageSource(std::string name, std::string bytes, ExtraDecoder extra = {});
    /// For frames that are in no file.
    ImageSource(std::string name, std::unique_ptr<Footage> footage);

    /// A page, counted from 1. The image comes upright.
    /// `channel`, a number from 1 or a name, narrows it to that channel. In a hyperstack, pages then count its planes.
    Decoded read(int page = 1, const std::stop_token& stop = {}, std::string_view channel = {},
                 const FrameWish& wish = {});
    /// The names that the file gives to its channels. Only TIFF has any.
    std::vector<std::string> channelNames();

    bool isFile() const { return dynamic_cast<const FileReader*>(m_bytes.get()) != nullptr; }

private:
    Footage* footage(const std::stop_token& stop);
    Decoded decode(int page, const std::stop_token& stop, std::string_view channel, const FrameWish& wish);
    Decoded decode(Input& input, int page, std::string_view channel, const FrameWish& wish);
    const TiffIndex& tiffIndex(Input& input);
    Error failure(std::string_view cause, ErrorDetails details = {}) const;

    std::string m_name;
    std::unique_ptr<std::streambuf> m_bytes;
    ExtraDecoder m_extra;
    std::shared_ptr<const TiffIndex> m_tiff;
    std::optional<int> m_camera;
    /// A video's or a camera's is made by the first read.
    std::unique_ptr<Footage> m_footage;
};

/// The application's way to open a name, which can add decoders and names that are no files.
using ImageOpener = ImageSource (*)(const Path& path);

} // namespace umatscope
