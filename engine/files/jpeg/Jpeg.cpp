#include "engine/files/jpeg/Jpeg.h"

#include "engine/files/Exif.h"
#include "engine/files/LongJump.h"

#include <cstdio>
#include <jpeglib.h>
#include <utility>

#include <jerror.h>

namespace umatscope {
namespace {

constexpr int exifMarker = JPEG_APP0 + 1;
/// It lists the previews and the depth or gain maps that a camera has put behind a photograph.
constexpr int multiPictureMarker = JPEG_APP0 + 2;

/// JPEG stores each ink inverted. The rounding makes the result equal to OpenCV's.
Image rgbOfInks(const Image& inks) {
    Image rgb({inks.width(), inks.height(), 3});
    for (int y = 0; y < inks.height(); ++y) {
        const std::uint8_t* ink = inks.row<std::uint8_t>(y).data();
        const auto row = rgb.row<std::uint8_t>(y);
        for (std::size_t at = 0; at < row.size(); ++at) {
            const int paper = ink[at / 3 * 4 + 3];
            row[at] = static_cast<std::uint8_t>(paper - (255 - ink[at / 3 * 4 + at % 3]) * paper / 256);
        }
    }
    return rgb;
}

/// libjpeg's decoder, reading from an Input.
class JpegReader {
public:
    explicit JpegReader(Input& input) : m_input(input) {
        m_jpeg.err = jpeg_std_error(&m_errors);
        m_jpeg.client_data = this;
        m_errors.error_exit = onError;
        m_errors.emit_message = onMessage;
        m_source.init_source = [](j_decompress_ptr) {};
        m_source.term_source = [](j_decompress_ptr) {};
        m_source.fill_input_buffer = onFill;
        m_source.skip_input_data = onSkip;
        m_source.resync_to_restart = jpeg_resync_to_restart;
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&m_jpeg); }

    Decoded read() {
        call([&] {
            jpeg_create_decompress(&m_jpeg);
            m_jpeg.src = &m_source;
            jpeg_save_markers(&m_jpeg, exifMarker, 0xffff);
            jpeg_save_markers(&m_jpeg, multiPictureMarker, 4);
            jpeg_read_header(&m_jpeg, TRUE);
        });
        const bool isCmyk = m_jpeg.out_color_space == JCS_CMYK;
        if (m_jpeg.out_color_space != JCS_GRAYSCALE && m_jpeg.out_color_space != JCS_RGB && !isCmyk)
            throw unsupportedForm("a JPEG in an unknown colour space");
        if (m_jpeg.data_precision != 8)
            throw unsupportedForm("a JPEG with more than 8 bits a sample");
        Decoded decoded{
            .image = Image(checkedShape(m_jpeg.image_width, m_jpeg.image_height, m_jpeg.num_components, Depth::U8)),
            .orientation = exifOrientation(markerOf("Exif")),
            .metadata = {resolution()},
            .coding = {"JPEG", Coding::Loss::Certain}};
        const bool isPhotograph = !markerOf("Exif").empty() || !markerOf("MPF").empty();
        bool isWhole = true;
        call([&] {
            jpeg_start_decompress(&m_jpeg);
            while (m_jpeg.output_scanline < m_jpeg.output_height) {
                JSAMPROW row = decoded.image.row<JSAMPLE>(static_cast<int>(m_jpeg.output_scanline)).data();
                jpeg_read_scanlines(&m_jpeg, &row, 1);
            }
            isWhole = hasEveryScan();
            jpeg_finish_decompress(&m_jpeg);
        });
        if (m_lacksEnd && !isWhole)
            throw Input::cutShort();
        if (m_lacksEnd)
            decoded.notices.emplace_back(endMarkerNotice);
        m_input.seek(m_input.position() - m_source.bytes_in_buffer);
        if (!m_lacksEnd && !isPhotograph && m_input.peek(4096).find("\xff\xd8\xff") != std::string::npos)
            decoded.notices.emplace_back("Further JPEGs follow the first, and are left out. With the extension .mjpeg, "
                                         "the file opens as a video.");
        if (isCmyk) {
            decoded.image = rgbOfInks(decoded.image);
            decoded.notices.emplace_back(cmykNotice);
        }
        if (m_hadStrayBytes)
            decoded.notices.emplace_back("The JPEG holds stray bytes, which can be a sign of damage.");
        return decoded;
    }

private:
    template <class Calls>
    void call(const Calls& calls) {
        if (returnsNormally(m_jump, calls))
            return;
        const int code = m_errors.msg_code;
        constexpr int losslessFrame = 0xc3;
        if (code == JERR_SOF_UNSUPPORTED && m_errors.msg_parm.i[0] == losslessFrame)
            throw unsupportedForm("a lossless JPEG. Convert it with FFmpeg, as in: ffmpeg -i FILE result.png");
        if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED || code == JERR_FRACT_SAMPLE_NOTIMPL ||
            code == JERR_CCIR601_NOTIMPL || code == JERR_CONVERSION_NOTIMPL || code == JERR_EMPTY_IMAGE ||
            code == JERR_IMAGE_TOO_BIG)
            throw unsupportedForm(m_complaint.data());
        throw m_lacksEnd ? m_input.failure({}) : damagedFile(m_complaint.data());
    }

    /// The saved marker that starts so, or nothing.
    std::string_view markerOf(std::string_view start) const {
        for (const auto* marker = m_jpeg.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (data.starts_with(start))
                return data;
        }
        return {};
    }

    std::optional<Resolution> resolution() const {
        if (m_jpeg.density_unit == 0)
            return exifResolution(markerOf("Exif"));
        return Resolution::of(m_jpeg.X_density, m_jpeg.Y_density, m_jpeg.density_unit == 2 ? inchesPerCentimetre : 1);
    }

    /// libjpeg notices a cut within a Huffman-coded scan, but not one between scans or in arithmetic coding.
    bool hasEveryScan() const {
        if (m_jpeg.arith_code != 0)
            return false;
        if (m_jpeg.progressive_mode == 0)
            return m_jpeg.comps_in_scan + m_jpeg.input_scan_number > m_jpeg.num_components;
        return std::all_of(m_jpeg.coef_bits, m_jpeg.coef_bits + m_jpeg.num_components,
                           [](const auto& bitsToCome) { return std::ranges::count(bitsToCome, 0) == DCTSIZE2; });
    }

    static void onError(j_common_ptr jpeg) {
        auto& self = *static_cast<JpegReader*>(jpeg->client_data);
        jpeg->err->format_message(jpeg, self.m_complaint.data());
        std::longjmp(self.m_jump, 1);
    }

    /// libjpeg only warns where it invents pixels for damaged data, so most warnings are errors here.
    static void onMessage(j_common_ptr jpeg, int level) {
        const int code = jpeg->err->msg_code;
        if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL)
            return;
        if (code == JWRN_EXTRANEOUS_DATA)
            static_cast<JpegReader*>(jpeg->client_data)->m_hadStrayBytes = true;
        else
            onError(jpeg);
    }

    static boolean onFill(j_decompress_ptr jpeg) {
        auto& self = *static_cast<JpegReader*>(jpeg->client_data);
        jpeg->src->next_input_byte = self.m_buffer.data();
        jpeg->src->bytes_in_buffer = self.m_input.read(self.m_buffer.data(), self.m_buffer.size());
        if (jpeg->src->bytes_in_buffer > 0)
            return TRUE;
        if (std::exchange(self.m_lacksEnd, true))
            ERREXIT(jpeg, JERR_INPUT_EOF);
        // The marker is supplied once. If more than that is missing, libjpeg complains on meeting it.
        self.m_buffer = {0xff, JPEG_EOI};
        jpeg->src->next_input_byte = self.m_buffer.data();
        jpeg->src->bytes_in_buffer = self.m_buffer.size();
        return TRUE;
    }

    static void onSkip(j_decompress_ptr jpeg, long count) {
        auto left = static_cast<std::size_t>(std::max(count, 0L));
        for (; left > jpeg->src->bytes_in_buffer; onFill(jpeg))
            left -= jpeg->src->bytes_in_buffer;
        jpeg->src->next_input_byte += left;
        jpeg->src->bytes_in_buffer -= left;
    }

    Input& m_input;
    jpeg_decompress_struct m_jpeg{};
    jpeg_error_mgr m_errors{};
    jpeg_source_mgr m_source{};
    std::jmp_buf m_jump{};
    std::array<char, JMSG_LENGTH_MAX> m_complaint{};
    std::vector<JOCTET> m_buffer = std::vector<JOCTET>(1 << 16);
    bool m_hadStrayBytes = false;
    bool m_lacksEnd = false;
};

} // namespace

Decoded readJpeg(Input& input) {
    return JpegReader(input).read();
}

} // namespace umatscope
