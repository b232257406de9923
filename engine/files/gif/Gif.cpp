#include "engine/files/gif/Gif.h"

#include "engine/files/Palette.h"

#include <gif_lib.h>

#include <cstring>

namespace umatscope {
namespace {

/// giflib's record-by-record decoder, which unlike DGifSlurp allocates nothing before the size has been checked.
class GifReader {
public:
    explicit GifReader(Input& input) : m_input(input) {
        const auto read = [](GifFileType* gif, GifByteType* to, int count) {
            return static_cast<int>(static_cast<Input*>(gif->UserData)->read(to, count));
        };
        int status = 0;
        m_gif.reset(DGifOpen(&input, read, &status));
        if (!m_gif)
            throw input.failure("its header is invalid");
    }

    Decoded read() {
        Decoded decoded{.unlikeOpenCv = "a GIF"};
        int frames = 0;
        for (GifRecordType record = UNDEFINED_RECORD_TYPE; record != TERMINATE_RECORD_TYPE;) {
            if (frames > 0 && m_input.remaining() == 0) {
                decoded.notices.emplace_back(endMarkerNotice);
                break;
            }
            check(DGifGetRecordType(m_gif.get(), &record));
            if (record == EXTENSION_RECORD_TYPE)
                readExtension();
            if (record != IMAGE_DESC_RECORD_TYPE)
                continue;
            check(DGifGetImageDesc(m_gif.get()));
            if (frames++ == 0)
                decoded.image = readFrame();
            else
                skipFrame();
        }
        if (frames == 0)
            throw damagedFile("it holds no image");
        if (frames > 1)
            decoded.notices.emplace_back(animationNotice);
        return decoded;
    }

private:
    struct Close {
        void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
    };

    void check(int status) const {
        if (status != GIF_ERROR)
            return;
        const char* complaint = GifErrorString(m_gif->Error);
        throw m_input.failure(complaint != nullptr ? complaint : "its data is invalid");
    }

    void readExtension() {
        int code = 0;
        GifByteType* block = nullptr;
        check(DGifGetExtension(m_gif.get(), &code, &block));
        if (GraphicsControlBlock control{}; code == GRAPHICS_EXT_FUNC_CODE && block != nullptr &&
                                            DGifExtensionToGCB(*block, block + 1, &control) == GIF_OK)
            m_transparent = control.TransparentColor;
        while (block != nullptr)
            check(DGifGetExtensionNext(m_gif.get(), &block));
    }

    void skipFrame() {
        int codeSize = 0;
        GifByteType* block = nullptr;
        check(DGifGetCode(m_gif.get(), &codeSize, &block));
        while (block != nullptr)
            check(DGifGetCodeNext(m_gif.get(), &block));
    }

    Palette palette() const {
        const ColorMapObject* map = m_gif->Image.ColorMap != nullptr ? m_gif->Image.ColorMap : m_gif->SColorMap;
        if (map == nullptr)
            throw damagedFile("it has no palette");
        Palette result{.hasAlpha = m_transparent != NO_TRANSPARENT_COLOR};
        for (int i = 0; i < map->ColorCount; ++i) {
            const GifColorType& colour = map->Colors[i];
            result.colours.push_back(
                {colour.Red, colour.Green, colour.Blue, static_cast<std::uint16_t>(i == m_transparent ? 0 : 255)});
        }
        return result;
    }

    Image readFrame() {
        const GifImageDesc& frame = m_gif->Image;
        Image indices(checkedShape(std::max(m_gif->SWidth, frame.Left + frame.Width),
                                   std::max(m_gif->SHeight, frame.Top + frame.Height), 1, Depth::U8));
        if (frame.Width != indices.width() || frame.Height != indices.height())
            std::memset(indices.rowData(0), m_transparent >= 0 ? m_transparent : m_gif->SBackGroundColor,
                        indices.shape().bytes());
        Image area = indices.view({frame.Left, frame.Top, frame.Width, frame.Height});
        using Passes = std::vector<std::pair<int, int>>;
        for (const auto& [first, step] : frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
            for (int y = first; y < frame.Height; y += step)
                check(DGifGetLine(m_gif.get(), area.row<GifPixelType>(y).data(), frame.Width));
        }
        return applyPalette(indices, palette());
    }

    Input& m_input;
    std::unique_ptr<GifFileType, Close> m_gif;
    int m_transparent = NO_TRANSPARENT_COLOR;
};

} // namespace

Decoded readGif(Input& input) {
    return GifReader(input).read();
}

} // namespace umatscope
