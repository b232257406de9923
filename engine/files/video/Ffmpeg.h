#pragma once

#include "engine/platform/SharedLibrary.h"

#include <atomic>
#include <memory>
#include <streambuf>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

namespace umatscope {

// NOLINTBEGIN(bugprone-macro-parentheses): `function` is the name that is declared.
#define UMATSCOPE_IMPORT(library, function)                                                                            \
    decltype(::function)* const function = library.find<decltype(::function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)

/// FFmpeg's functions. Linking its libraries would load over a hundred others at every start.
struct Ffmpeg {
    const SharedLibrary avutil{"avutil", LIBAVUTIL_VERSION_MAJOR};
    const SharedLibrary avcodec{"avcodec", LIBAVCODEC_VERSION_MAJOR};
    const SharedLibrary avformat{"avformat", LIBAVFORMAT_VERSION_MAJOR};
    const SharedLibrary swscale{"swscale", LIBSWSCALE_VERSION_MAJOR};

    // NOLINTBEGIN(readability-identifier-naming)
    UMATSCOPE_IMPORT(avutil, av_dict_free);
    UMATSCOPE_IMPORT(avutil, av_dict_set);
    UMATSCOPE_IMPORT(avutil, av_frame_alloc);
    UMATSCOPE_IMPORT(avutil, av_frame_free);
    UMATSCOPE_IMPORT(avutil, av_frame_get_buffer);
    UMATSCOPE_IMPORT(avutil, av_frame_get_side_data);
    UMATSCOPE_IMPORT(avutil, av_frame_make_writable);
    UMATSCOPE_IMPORT(avutil, av_free);
    UMATSCOPE_IMPORT(avutil, av_log_set_callback);
    UMATSCOPE_IMPORT(avutil, av_malloc);
    UMATSCOPE_IMPORT(avutil, av_opt_set);
    UMATSCOPE_IMPORT(avutil, av_pix_fmt_desc_get);
    UMATSCOPE_IMPORT(avutil, av_strerror);

    UMATSCOPE_IMPORT(avcodec, av_packet_alloc);
    UMATSCOPE_IMPORT(avcodec, av_packet_free);
    UMATSCOPE_IMPORT(avcodec, av_packet_get_side_data);
    UMATSCOPE_IMPORT(avcodec, av_packet_rescale_ts);
    UMATSCOPE_IMPORT(avcodec, av_packet_unref);
    UMATSCOPE_IMPORT(avcodec, avcodec_alloc_context3);
    UMATSCOPE_IMPORT(avcodec, avcodec_descriptor_get);
    UMATSCOPE_IMPORT(avcodec, avcodec_find_decoder);
    UMATSCOPE_IMPORT(avcodec, avcodec_find_encoder_by_name);
    UMATSCOPE_IMPORT(avcodec, avcodec_flush_buffers);
    UMATSCOPE_IMPORT(avcodec, avcodec_free_context);
    UMATSCOPE_IMPORT(avcodec, avcodec_get_name);
    UMATSCOPE_IMPORT(avcodec, avcodec_open2);
    UMATSCOPE_IMPORT(avcodec, avcodec_parameters_from_context);
    UMATSCOPE_IMPORT(avcodec, avcodec_parameters_to_context);
    UMATSCOPE_IMPORT(avcodec, avcodec_receive_frame);
    UMATSCOPE_IMPORT(avcodec, avcodec_receive_packet);
    UMATSCOPE_IMPORT(avcodec, avcodec_send_frame);
    UMATSCOPE_IMPORT(avcodec, avcodec_send_packet);

    UMATSCOPE_IMPORT(avformat, av_find_best_stream);
    UMATSCOPE_IMPORT(avformat, av_find_input_format);
    UMATSCOPE_IMPORT(avformat, av_guess_sample_aspect_ratio);
    UMATSCOPE_IMPORT(avformat, av_read_frame);
    UMATSCOPE_IMPORT(avformat, av_seek_frame);
    UMATSCOPE_IMPORT(avformat, av_write_frame);
    UMATSCOPE_IMPORT(avformat, av_write_trailer);
    UMATSCOPE_IMPORT(avformat, avformat_alloc_context);
    UMATSCOPE_IMPORT(avformat, avformat_alloc_output_context2);
    UMATSCOPE_IMPORT(avformat, avformat_close_input);
    UMATSCOPE_IMPORT(avformat, avformat_find_stream_info);
    UMATSCOPE_IMPORT(avformat, avformat_free_context);
    UMATSCOPE_IMPORT(avformat, avformat_new_stream);
    UMATSCOPE_IMPORT(avformat, avformat_open_input);
    UMATSCOPE_IMPORT(avformat, avformat_write_header);
    UMATSCOPE_IMPORT(avformat, avio_alloc_context);
    UMATSCOPE_IMPORT(avformat, avio_context_free);
    UMATSCOPE_IMPORT(avformat, avio_flush);

    UMATSCOPE_IMPORT(swscale, sws_freeContext);
    UMATSCOPE_IMPORT(swscale, sws_getCoefficients);
    UMATSCOPE_IMPORT(swscale, sws_getColorspaceDetails);
    UMATSCOPE_IMPORT(swscale, sws_getContext);
    UMATSCOPE_IMPORT(swscale, sws_scale);
    UMATSCOPE_IMPORT(swscale, sws_setColorspaceDetails);

#if LIBAVCODEC_VERSION_INT < AV_VERSION_INT(60, 31, 0)
    UMATSCOPE_IMPORT(avformat, av_stream_get_side_data);
#else
    UMATSCOPE_IMPORT(avcodec, av_packet_side_data_get);
#endif
    // NOLINTEND(readability-identifier-naming)
};

/// Loads them at the first call. Throws Error, saying what to install, if they are missing.
const Ffmpeg& ffmpeg();
/// The same for the library of cameras.
void loadFfmpegDevices();

std::string ffmpegErrorText(int status);
/// Throws FFmpeg's words for a status below 0, and gives any other.
int checked(int status);

/// FFmpeg prints nothing. If a demuxer's or a decoder's `opaque` points to one of these, its errors are counted there.
using Complaints = std::atomic<int>;

struct FfmpegFree {
    void operator()(AVFrame* frame) const { ffmpeg().av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { ffmpeg().av_packet_free(&packet); }
    void operator()(AVCodecContext* codec) const { ffmpeg().avcodec_free_context(&codec); }
    void operator()(SwsContext* scaler) const { ffmpeg().sws_freeContext(scaler); }
    void operator()(AVFormatContext* format) const;
    void operator()(AVIOContext* io) const;
};

template <class Object>
using FfmpegPointer = std::unique_ptr<Object, FfmpegFree>;

/// Throws std::bad_alloc for null.
template <class Object>
FfmpegPointer<Object> owned(Object* object) {
    if (object == nullptr)
        throw std::bad_alloc();
    return FfmpegPointer<Object>(object);
}

/// FFmpeg gets bytes and never a name, so that neither a name nor a playlist can lead it anywhere else.
FfmpegPointer<AVIOContext> readingFrom(std::streambuf& bytes);
FfmpegPointer<AVIOContext> writingTo(std::streambuf& bytes);

/// Options for one call that takes a dictionary. One whose value is null is left out.
class FfmpegOptions {
public:
    FfmpegOptions(std::initializer_list<std::pair<const char*, const char*>> options);
    FfmpegOptions(const FfmpegOptions&) = delete;
    FfmpegOptions& operator=(const FfmpegOptions&) = delete;
    ~FfmpegOptions() { m_free(&m_dictionary); }

    AVDictionary** get() { return &m_dictionary; }

private:
    decltype(av_dict_free)* m_free = ffmpeg().av_dict_free;
    AVDictionary* m_dictionary = nullptr;
};

} // namespace umatscope
