#include "engine/files/webp/Webp.h"

#include "engine/base/Memory.h"
#include "engine/files/Endian.h"
#include "engine/files/Exif.h"

#include <webp/decode.h>
#include <webp/demux.h>

namespace umatscope {
namespace {

void decodeInto(Image area, const WebPData& frame, const Input& input) {
    const std::size_t bytes = area.step() * (area.height() - 1) + area.shape().rowBytes();
    const std::unique_ptr<WebPIDecoder, void (*)(WebPIDecoder*)> decoder(
        WebPINewRGB(area.channels() == 4 ? MODE_RGBA : MODE_RGB, area.row<std::uint8_t>(0).data(), bytes,
                    static_cast<int>(area.step())),
        WebPIDelete);
    // Feeding it in pieces lets a stop request through.
    VP8StatusCode status = VP8_STATUS_SUSPENDED;
    for (std::size_t fed = 0; decoder && status == VP8_STATUS_SUSPENDED && fed < frame.size;) {
        input.throwIfStopped();
        fed = std::min<std::size_t>(fed + (1 << 18), frame.size);
        status = WebPIUpdate(decoder.get(), frame.bytes, fed);
    }
    if (!decoder || status == VP8_STATUS_OUT_OF_MEMORY)
        throw std::bad_alloc();
    if (status != VP8_STATUS_OK)
        throw damagedFile("its pixels cannot be decoded");
}

int orientationOf(const WebPDemuxer* container) {
    WebPChunkIterator exif{};
    if (WebPDemuxGetChunk(container, "EXIF", 1, &exif) == 0)
        return 1;
    const std::string bytes(reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
    return exifOrientation(bytes);
}

} // namespace

Coding webpCodingOf(std::string_view bytes) {
    constexpr int lossless = 2;
    WebPBitstreamFeatures features{};
    WebPGetFeatures(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), &features);
    return features.format == lossless ? Coding() : Coding{"lossy WebP", Coding::Loss::Certain};
}

Decoded readWebp(Input& input) {
    const std::size_t size = numberAt<std::uint32_t>(input.peek(8), 4) + 8ULL;
    if (size > input.remaining())
        throw Input::cutShort();
    const auto file = allocatePages(size);
    input.readExactly(file.get(), size);
    const WebPData data{reinterpret_cast<const std::uint8_t*>(file.get()), size};
    const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> container(WebPDemux(&data), WebPDemuxDelete);
    WebPIterator frame{};
    if (!container || WebPDemuxGetFrame(container.get(), 1, &frame) == 0)
        throw damagedFile("its chunks are invalid");
    const std::unique_ptr<WebPIterator, void (*)(WebPIterator*)> release(&frame, WebPDemuxReleaseIterator);

    const auto feature = [&](WebPFormatFeature which) { return WebPDemuxGetI(container.get(), which); };
    Decoded decoded{.image = Image(checkedShape(feature(WEBP_FF_CANVAS_WIDTH), feature(WEBP_FF_CANVAS_HEIGHT),
                                                frame.has_alpha != 0 ? 4 : 3, Depth::U8)),
                    .orientation = orientationOf(container.get())};
    decodeInto(decoded.image.view({frame.x_offset, frame.y_offset, frame.width, frame.height}), frame.fragment, input);
    decoded.coding = webpCodingOf({reinterpret_cast<const char*>(frame.fragment.bytes), frame.fragment.size});
    if (decoded.orientation != 1)
        decoded.unlikeOpenCv = "a WebP with an orientation tag";
    if (frame.num_frames > 1)
        decoded.notices.emplace_back(animationNotice);
    return decoded;
}

} // namespace umatscope
