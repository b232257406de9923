#include "engine/files/ImageSource.h"

#include "engine/files/Gif.h"
#include "engine/files/Jpeg.h"
#include "engine/files/Orientation.h"
#include "engine/files/Png.h"
#include "engine/files/Pnm.h"
#include "engine/files/Tiff.h"
#include "engine/files/Webp.h"

#include <fmt/core.h>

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

Error ImageSource::failure(std::string_view cause) const {
    return Error(fmt::format("cannot open {}: {}", m_name, cause));
}

Decoded ImageSource::read(int page, const std::stop_token& stop) {
    try {
        Input input(*m_bytes, stop);
        Decoded decoded = decode(input, page);
        requirePage(page, decoded.pages);
        input.throwIfStopped();
        decoded.image = upright(decoded.image, std::exchange(decoded.orientation, 1));
        return decoded;
    } catch (const Error& error) {
        throw failure(error.what());
    } catch (const std::bad_alloc&) {
        throw failure("not enough memory");
    }
}

Decoded ImageSource::decode(Input& input, int page) {
    const std::string start = input.peek(18);
    if (start.empty())
        throw Error("the file is empty");
    if (start.starts_with("\x89PNG"))
        return readPng(input);
    if (start.starts_with("\xff\xd8"))
        return readJpeg(input);
    if (isPnm(start))
        return readPnm(input);
    if (isTiff(start)) {
        if (m_tiffPages.empty())
            m_tiffPages = findTiffPages(input);
        return readTiff(input, m_tiffPages, page);
    }
    if (start.starts_with("GIF87a") || start.starts_with("GIF89a"))
        return readGif(input);
    if (start.starts_with("RIFF") && hasAt(start, 8, "WEBP"))
        return readWebp(input);
    for (const ExtraFormat& format : m_extraFormats) {
        if (format.recognises(start))
            return format.read(input);
    }
    if (hasAt(start, 4, "ftyp"))
        throw unsupportedForm("HEIC, AVIF or a video. Export it as JPEG, PNG or TIFF");
    throw Error("it is not an image in a format that opens here (PNG, JPEG, TIFF, PGM/PPM/PBM, BMP, GIF, WebP)");
}

} // namespace umatscope
