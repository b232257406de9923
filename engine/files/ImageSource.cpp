#include "engine/files/ImageSource.h"

#include "engine/files/Gif.h"
#include "engine/files/Jpeg.h"
#include "engine/files/Orientation.h"
#include "engine/files/Png.h"
#include "engine/files/Pnm.h"
#include "engine/files/TiffReader.h"
#include "engine/files/Webp.h"

#include <fmt/core.h>

#include "engine/files/Heif.h"
#include "engine/files/Jpeg2000.h"
#include "engine/image/Channel.h"
#include <sstream>
#include <utility>

namespace umatscope {
namespace {

using namespace std::string_view_literals;

bool isPnm(std::string_view start) {
    return start.size() >= 3 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
           " \t\r\n#"sv.find(start[2]) != std::string_view::npos;
}

bool isTiff(std::string_view start) {
    return start.starts_with("II*\0"sv) || start.starts_with("MM\0*"sv) || start.starts_with("II+\0"sv) ||
           start.starts_with("MM\0+"sv);
}

void turnUpright(Decoded& decoded) {
    const int orientation = std::exchange(decoded.orientation, 1);
    if (orientation < 2 || orientation > 8)
        return;
    decoded.image = upright(decoded.image, orientation);
    if (!decoded.missing.empty())
        decoded.missing = upright(decoded.missing, orientation);
    if (orientation >= 5)
        decoded.metadata.transpose();
    if (!std::exchange(decoded.metadata.place, {}).empty())
        decoded.notices.emplace_back(
            "The file's place on Earth is dropped, since its orientation tag moves the pixels.");
}

bool hasAt(std::string_view start, std::size_t offset, std::string_view mark) {
    return start.size() > offset && start.substr(offset).starts_with(mark);
}

} // namespace

ImageSource::ImageSource(const Path& path, std::vector<ExtraFormat> extraFormats)
    : m_name(path.string()), m_extraFormats(std::move(extraFormats)) {
    try {
        m_bytes = std::make_unique<std::filebuf>(openForReading(path));
    } catch (const Error& error) {
        throw failure(error.what());
    }
}

ImageSource::ImageSource(std::string name, std::string bytes, std::vector<ExtraFormat> extraFormats)
    : m_name(std::move(name)), m_bytes(std::make_unique<std::stringbuf>(std::move(bytes))),
      m_extraFormats(std::move(extraFormats)) {}

Error ImageSource::failure(std::string_view cause, ErrorDetails details) const {
    return Error(fmt::format("cannot open {}: {}", m_name, cause), std::move(details));
}

const TiffIndex& ImageSource::tiffIndex(Input& input) {
    if (!m_tiff)
        m_tiff = std::make_shared<const TiffIndex>(TiffIndex::of(input));
    return *m_tiff;
}

std::vector<std::string> ImageSource::channelNames() {
    try {
        Input input(*m_bytes);
        return isTiff(input.peek(4)) ? tiffChannelNames(input, tiffIndex(input)) : std::vector<std::string>();
    } catch (const Error& error) {
        throw failure(error.what());
    }
}

Decoded ImageSource::read(int page, const std::stop_token& stop, std::string_view channel) {
    try {
        Input input(*m_bytes, stop);
        Decoded decoded = decode(input, page, channel);
        requirePage(page, decoded.pages);
        input.throwIfStopped();
        if (decoded.channelNames.empty())
            decoded.channelNames.resize(decoded.image.channels());
        if (!channel.empty() && decoded.channel == 0) {
            decoded.channel = findChannel(decoded.channelNames, channel);
            decoded.image = oneChannel(decoded.image, decoded.channel - 1);
        }
        turnUpright(decoded);
        return decoded;
    } catch (const Error& error) {
        throw failure(error.what(), error.details());
    } catch (const std::bad_alloc&) {
        throw failure("not enough memory");
    }
}

Decoded ImageSource::decode(Input& input, int page, std::string_view channel) {
    const std::string start = input.peek(18);
    if (start.empty())
        throw Error("the file is empty");
    if (start.starts_with("\x89PNG"))
        return readPng(input);
    if (start.starts_with("\xff\xd8"))
        return readJpeg(input);
    if (isPnm(start))
        return readPnm(input);
    if (isTiff(start))
        return readTiff(input, tiffIndex(input), page, channel);
    if (hasAt(start, 4, "jP  ") || start.starts_with("\xff\x4f\xff\x51"))
        return readJpeg2000(input);
    if (start.starts_with("GIF87a") || start.starts_with("GIF89a"))
        return readGif(input);
    if (start.starts_with("RIFF") && hasAt(start, 8, "WEBP"))
        return readWebp(input);
    for (const ExtraFormat& format : m_extraFormats) {
        if (format.recognises(start))
            return format.read(input);
    }
    if (hasAt(start, 4, "ftyp"))
        return readHeif(input);
    throw Error("it is not an image in a format that opens here (PNG, JPEG, TIFF, PGM/PPM/PBM, BMP, GIF, WebP, "
                "JPEG 2000, HEIC, AVIF)");
}

} // namespace umatscope
