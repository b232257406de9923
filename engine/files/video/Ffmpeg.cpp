#include "engine/files/video/Ffmpeg.h"

#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <array>

namespace umatscope {
namespace {

void countComplaint(void* source, int level, const char* /*format*/, va_list /*values*/) {
    if (source == nullptr || level > AV_LOG_ERROR)
        return;
    const std::string_view type = (*static_cast<const AVClass**>(source))->class_name;
    void* complaints = type == "AVCodecContext"    ? static_cast<AVCodecContext*>(source)->opaque
                       : type == "AVFormatContext" ? static_cast<AVFormatContext*>(source)->opaque
                                                   : nullptr;
    if (complaints != nullptr)
        ++*static_cast<Complaints*>(complaints);
}

[[noreturn]] void refuseWithout(const Error& cause, const std::string& packages) {
    throw Error(fmt::format("video needs FFmpeg's libraries, which are missing ({}). Install your system's packages {}",
                            cause.what(), packages));
}

std::streambuf& bytesAt(void* opaque) {
    return *static_cast<std::streambuf*>(opaque);
}

std::int64_t seekBytes(void* opaque, std::int64_t offset, int whence) {
    std::streambuf& bytes = bytesAt(opaque);
    if ((whence & AVSEEK_SIZE) == 0)
        return bytes.pubseekoff(offset, whence == SEEK_SET   ? std::ios::beg
                                        : whence == SEEK_CUR ? std::ios::cur
                                                             : std::ios::end);
    const std::streampos place = bytes.pubseekoff(0, std::ios::cur);
    const std::streampos size = bytes.pubseekoff(0, std::ios::end);
    bytes.pubseekpos(place);
    return size;
}

int readSome(void* opaque, std::uint8_t* to, int count) {
    try {
        const std::streamsize read = bytesAt(opaque).sgetn(reinterpret_cast<char*>(to), count);
        return read > 0 ? static_cast<int>(read) : AVERROR_EOF;
    } catch (const std::exception&) {
        return AVERROR(EIO);
    }
}

FfmpegPointer<AVIOContext> ioOn(std::streambuf& bytes, bool writes) {
    constexpr int bufferBytes = 1 << 16;
    // The pointer is const from FFmpeg 7 on.
    const auto writeSome = [](void* opaque, auto* from, int count) -> int {
        return bytesAt(opaque).sputn(reinterpret_cast<const char*>(from), count) == count ? count
               : errno != 0                                                               ? AVERROR(errno)
                                                                                          : AVERROR(EIO);
    };
    return owned(ffmpeg().avio_alloc_context(static_cast<unsigned char*>(ffmpeg().av_malloc(bufferBytes)), bufferBytes,
                                             writes ? 1 : 0, &bytes, readSome, writeSome, seekBytes));
}

} // namespace

const Ffmpeg& ffmpeg() {
    static const Ffmpeg functions = [] {
        try {
            const Ffmpeg loaded;
            loaded.av_log_set_callback(countComplaint);
            return loaded;
        } catch (const Error& error) {
            refuseWithout(error, fmt::format("libavformat{} and libswscale{}", LIBAVFORMAT_VERSION_MAJOR,
                                             LIBSWSCALE_VERSION_MAJOR));
        }
    }();
    return functions;
}

void loadFfmpegDevices() {
    ffmpeg();
    try {
        // It shares its major version with libavformat.
        SharedLibrary("avdevice", LIBAVFORMAT_VERSION_MAJOR).find<void()>("avdevice_register_all")();
    } catch (const Error& error) {
        refuseWithout(error, fmt::format("libavdevice{}", LIBAVFORMAT_VERSION_MAJOR));
    }
}

std::string ffmpegErrorText(int status) {
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    ffmpeg().av_strerror(status, text.data(), text.size());
    return text.data();
}

int checked(int status) {
    if (status < 0)
        throw Error(ffmpegErrorText(status));
    return status;
}

void FfmpegFree::operator()(AVFormatContext* format) const {
    format->iformat != nullptr ? ffmpeg().avformat_close_input(&format) : ffmpeg().avformat_free_context(format);
}

void FfmpegFree::operator()(AVIOContext* io) const {
    ffmpeg().av_free(io->buffer);
    ffmpeg().avio_context_free(&io);
}

FfmpegPointer<AVIOContext> readingFrom(std::streambuf& bytes) {
    bytes.pubseekpos(0);
    return ioOn(bytes, false);
}

FfmpegPointer<AVIOContext> writingTo(std::streambuf& bytes) {
    return ioOn(bytes, true);
}

FfmpegOptions::FfmpegOptions(std::initializer_list<std::pair<const char*, const char*>> options) {
    for (const auto& [name, value] : options)
        ffmpeg().av_dict_set(&m_dictionary, name, value, 0);
}

} // namespace umatscope
