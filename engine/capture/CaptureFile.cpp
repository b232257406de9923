#include "engine/capture/CaptureFile.h"

#include "engine/base/Bytes.h"
#include "engine/base/SealedFormat.h"
#include "engine/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace umatscope {
namespace {

constexpr SealedFormat captureFormat{captureSignature, ".umscapture", 2,
                                     "it is not a capture of a watched program's launch"};
/// The buffers before and after, and room for the source.
constexpr std::uint64_t mostFileBytes = 2 * Capture::mostBytes + (std::uint64_t{64} << 20);

void requireSound(const Capture& capture) {
    const NdRange& range = capture.range;
    bool isSound = range.dimensions >= 1 && range.dimensions <= 3 && !capture.kernel.empty() &&
                   std::ranges::count(capture.arguments, Capture::Passed::Kind::Memory, &Capture::Passed::kind) > 0;
    for (std::size_t axis = 0; isSound && axis < range.dimensions; ++axis)
        isSound = range.global.at(axis) > 0 && (range.local.at(axis) > 0) == range.hasLocal();
    for (const Capture::Passed& argument : capture.arguments) {
        using enum Capture::Passed::Kind;
        isSound = isSound && argument.kind <= Sampler &&
                  (argument.kind != Sampler || argument.bytes.size() == sizeof(SamplerMode)) &&
                  (argument.kind != Memory || argument.number < capture.buffers.size());
    }
    for (const Capture::Buffer& buffer : capture.buffers)
        isSound = isSound && !buffer.before.empty() && buffer.after().size() == buffer.before.size();
    for (const ImageForm& form : capture.images) {
        double bytes = static_cast<double>(form.pixelBytes);
        for (const std::uint64_t side : form.region)
            bytes *= static_cast<double>(side);
        isSound = isSound && form.buffer < capture.buffers.size() &&
                  bytes == static_cast<double>(capture.buffers[form.buffer].before.size());
    }
    if (!isSound)
        throw Error("it is damaged: it describes no launch that can have run");
}

} // namespace

bool looksLikeCapture(const Path& path) {
    return captureFormat.isMeantBy(path);
}

void saveCapture(const Path& path, std::string_view body) {
    captureFormat.save(path, body);
}

Capture decodeCapture(std::string_view bytes) {
    Capture capture;
    ByteReader reader(captureFormat.bodyOf(bytes));
    if (captureFormat.versionOf(bytes) == 1)
        Capture::fieldsOfFirstVersion(capture, reader);
    else
        reader(capture);
    requireSound(capture);
    return capture;
}

Capture readCapture(const Path& path) {
    try {
        return decodeCapture(
            SealedFormat::read(path, mostFileBytes, "a capture's buffers may have " + byteText(Capture::mostBytes)));
    } catch (const Error& error) {
        throw Error(fmt::format("cannot open the capture {}: {}", path.string(), error.what()));
    }
}

} // namespace umatscope
