#include "engine/own/capture/CaptureFile.h"

#include "engine/base/Bytes.h"
#include "engine/base/Memory.h"
#include "engine/base/Text.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>

namespace umatscope {
namespace {

constexpr std::uint32_t version = 1;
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
        isSound =
            isSound && argument.kind <= Local && (argument.kind != Memory || argument.number < capture.buffers.size());
    }
    for (const Capture::Buffer& buffer : capture.buffers)
        isSound = isSound && !buffer.before.empty() && buffer.after().size() == buffer.before.size();
    if (!isSound)
        throw Error("it is damaged: it describes no launch that can have run");
}

} // namespace

bool looksLikeCapture(const Path& path) {
    std::string start(captureSignature.size(), '\0');
    if (std::error_code ignored; is_regular_file(path, ignored))
        std::ifstream(path).read(start.data(), std::ssize(start));
    return start == captureSignature || path.extension() == ".umscapture";
}

void saveCapture(const Path& path, std::string_view body) {
    saveAtomically(path, [&](std::ostream& out) {
        out << captureSignature << ByteWriter()(version, XXH3_64bits(body.data(), body.size()), body.size()).bytes()
            << body;
    });
}

Capture decodeCapture(std::string_view bytes) {
    constexpr std::size_t headBytes = 28;
    if (!bytes.starts_with(captureSignature))
        throw Error("it is not a capture. \"umatscope watch --capture KERNEL=FILE\" makes one");
    std::uint32_t found = version;
    std::uint64_t checksum = 0;
    std::uint64_t length = 0;
    if (bytes.size() >= headBytes)
        ByteReader(bytes.substr(captureSignature.size()))(found, checksum, length);
    if (found != version)
        throw Error(fmt::format("it has version {}, and this release reads version {}", found, version));
    if (bytes.size() < headBytes || bytes.size() - headBytes < length)
        throw Error("it is damaged: it is cut short");
    const std::string_view body = bytes.substr(headBytes);
    if (XXH3_64bits(body.data(), body.size()) != checksum)
        throw Error("it is damaged: its checksum is wrong");
    Capture capture;
    ByteReader reader(body);
    reader(capture);
    requireSound(capture);
    return capture;
}

Capture readCapture(const Path& path) {
    try {
        std::filebuf file = openForReading(path);
        const std::uintmax_t size = file_size(path);
        if (size > mostFileBytes)
            throw Error(fmt::format("it has {}, and a capture's buffers may have {}", byteText(size),
                                    byteText(Capture::mostBytes)));
        requireMemory(2 * size);
        std::string bytes(size, '\0');
        bytes.resize(file.sgetn(bytes.data(), std::ssize(bytes)));
        return decodeCapture(bytes);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot open the capture {}: {}", path.string(), error.what()));
    }
}

} // namespace umatscope
