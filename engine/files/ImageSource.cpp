#include "engine/files/ImageSource.h"

#include "engine/files/Orientation.h"
#include "engine/files/gif/Gif.h"
#include "engine/files/jpeg/Jpeg.h"
#include "engine/files/png/Png.h"
#include "engine/files/pnm/Pnm.h"
#include "engine/files/tiff/TiffReader.h"
#include "engine/files/webp/Webp.h"
#include "engine/platform/System.h"

#include <fmt/format.h>

#include "engine/files/heif/Heif.h"
#include "engine/files/jpeg2000/Jpeg2000.h"
#include "engine/files/video/Video.h"
#include "engine/image/Channel.h"
#include <sstream>
#include <utility>

namespace umatscope {
namespace {

void turnUpright(Decoded& decoded) {
    const int orientation = std::exchange(decoded.orientation, 1);
    if (orientation < 2 || orientation > 8)
        return;
    decoded.image = upright(decoded.image, orientation);
    if (hasAlpha(decoded.image.shape()))
        decoded.unlikeOpenCv = "an image with both alpha and an orientation tag";
    for (Image* beside : {&decoded.missing, &decoded.indices})
        *beside = beside->empty() ? Image() : upright(*beside, orientation);
    if (orientation >= 5)
        decoded.metadata.transpose();
    if (!std::exchange(decoded.metadata.place, {}).empty())
        decoded.notices.emplace_back(
            "The file's place on Earth is dropped, since its orientation tag moves the pixels.");
}

/// An editor must be able to save over an image that we show. Gives whether the file is closed now.
bool letGoOf(std::streambuf* bytes) {
    auto* file = dynamic_cast<FileReader*>(bytes);
    if (!thisSystem.locksOpenFiles || file == nullptr)
        return false;
    file->close();
    return true;
}

void takeAgain(std::streambuf* bytes, const std::string& name) {
    if (auto* file = dynamic_cast<FileReader*>(bytes); file != nullptr && !file->isOpen())
        *file = FileReader(name);
}

} // namespace

ImageSource::ImageSource(const Path& path, ExtraDecoder extra)
    : m_name(path.string()), m_extra(extra), m_camera(cameraNumberOf(path)) {
    try {
        if (!m_camera)
            m_bytes = std::make_unique<FileReader>(path);
    } catch (const Error& error) {
        throw failure(error.what());
    }
}

ImageSource::ImageSource(std::string name, std::string bytes, ExtraDecoder extra)
    : m_name(std::move(name)), m_bytes(std::make_unique<std::stringbuf>(std::move(bytes))), m_extra(extra) {}

ImageSource::ImageSource(std::string name, std::unique_ptr<Footage> footage)
    : m_name(std::move(name)), m_footage(std::move(footage)) {}

Error ImageSource::failure(std::string_view cause, ErrorDetails details) const {
    return Error(fmt::format("cannot {} {}: {}", m_footage ? "read" : "open", m_name, cause), std::move(details));
}

const TiffIndex& ImageSource::tiffIndex(Input& input) {
    if (!m_tiff)
        m_tiff = std::make_shared<const TiffIndex>(TiffIndex::of(input, Path(m_name).filename().string()));
    return *m_tiff;
}

std::vector<std::string> ImageSource::channelNames() {
    if (m_footage || m_camera)
        return {};
    try {
        takeAgain(m_bytes.get(), m_name);
        Input input(*m_bytes);
        return formatOf(input.peek(4)) == Format::Tiff ? tiffChannelNames(input, tiffIndex(input))
                                                       : std::vector<std::string>();
    } catch (const Error& error) {
        throw failure(error.what());
    }
}

/// Null for a file of images.
Footage* ImageSource::footage(const std::stop_token& stop) {
    if (!m_footage && m_camera)
        m_footage = openCamera(*m_camera);
    else if (!m_footage && !m_tiff && formatOf(Input(*m_bytes).peek(signatureBytes), m_name) == Format::Video)
        m_footage = openVideo(*m_bytes, stop);
    return m_footage.get();
}

Decoded ImageSource::decode(int page, const std::stop_token& stop, std::string_view channel, const FrameWish& wish) {
    Input input(*m_bytes, stop);
    Decoded decoded = decode(input, page, channel, wish);
    requirePage(page, decoded.pages);
    input.throwIfStopped();
    return decoded;
}

Decoded ImageSource::read(int page, const std::stop_token& stop, std::string_view channel, const FrameWish& wish) {
    try {
        takeAgain(m_bytes.get(), m_name);
        Footage* frames = footage(stop);
        Decoded decoded = frames != nullptr ? frames->read(page, wish, stop) : decode(page, stop, channel, wish);
        if (frames == nullptr && decoded.pages == 1 && letGoOf(m_bytes.get()))
            m_tiff.reset();
        if (!decoded.hasPicture())
            return decoded;
        turnUpright(decoded);
        if (decoded.channelNames.empty())
            decoded.channelNames.resize(decoded.image.channels());
        decoded.narrowTo(channel);
        return decoded;
    } catch (const Error& error) {
        throw failure(error.what(), error.details());
    } catch (const std::bad_alloc&) {
        throw failure("not enough memory");
    }
}

Decoded ImageSource::decode(Input& input, int page, std::string_view channel, const FrameWish& wish) {
    const std::string start = input.peek(signatureBytes);
    if (start.empty())
        throw Error("the file is empty");
    switch (formatOf(start)) {
    case Format::Png:
        return readPng(input);
    case Format::Jpeg:
        return readJpeg(input);
    case Format::Pnm:
        return readPnm(input);
    case Format::Tiff:
        return readTiff(input, tiffIndex(input), page, channel, wish);
    case Format::Jpeg2000:
        return readJpeg2000(input);
    case Format::Gif:
        return readGif(input);
    case Format::Webp:
        return readWebp(input);
    case Format::Heif:
        return readHeif(input);
    case Format::Bmp:
    case Format::Video:
    case Format::Foreign:
    case Format::Unknown:
        break;
    }
    if (m_extra.read != nullptr && m_extra.format == formatOf(start))
        return m_extra.read(input);
    if (formatOf(start) == Format::Bmp)
        throw Error("a BMP opens only in the application, and not in the library. Convert it to PNG");
    throw Error(refusalOf(start));
}

} // namespace umatscope
