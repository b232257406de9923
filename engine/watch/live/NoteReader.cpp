#include "engine/watch/live/NoteReader.h"

#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/watch/live/LaunchViews.h"
#include "engine/watch/snapshot/SnapshotFile.h"

#include <cstring>
#include <fstream>

namespace umatscope {
namespace {

constexpr int thumbnailSamples = 200;

void readInto(std::istream& stream, void* memory, std::uint64_t bytes) {
    if (!stream.read(static_cast<char*>(memory), static_cast<std::streamsize>(bytes)))
        throw Error("cut short");
}

std::string readBytes(std::istream& stream, std::uint64_t count) {
    if (count > NotedBuffer::mostBytes)
        throw Error("too long");
    std::string bytes(count, '\0');
    readInto(stream, bytes.data(), count);
    return bytes;
}

Image everyFewPixels(const Image& image, int across, int down) {
    Image sampled(
        {(image.width() + across - 1) / across, (image.height() + down - 1) / down, image.channels(), image.depth()});
    const std::size_t size = image.shape().pixelBytes();
    for (int y = 0; y < sampled.height(); ++y) {
        for (int x = 0; x < sampled.width(); ++x)
            std::memcpy(sampled.rowData(y) + x * size, image.rowData(y * down) + x * size * across, size);
    }
    return sampled;
}

std::vector<Outline> outlinesIn(std::string_view bytes, float scale) {
    std::vector<Outline> outlines;
    for (ByteReader reader(bytes); !reader.atEnd();) {
        float count = 0;
        reader(count);
        if (!std::isfinite(count) || count < 1 || count > static_cast<float>(bytes.size()))
            throw Error("an outline is damaged");
        for (auto& [x, y] : outlines.emplace_back(static_cast<std::size_t>(count))) {
            reader(x, y);
            x *= scale;
            y *= scale;
        }
    }
    return outlines;
}

/// The thumbnail is that of the first output, or else of the first input.
void add(NotedCall& call, const NotedBuffer& buffer, const Image& samples, const std::string& colours) {
    const bool isOutput = buffer.isOutput != 0;
    if (call.thumbnail.outputs.empty() && (isOutput || call.thumbnail.inputs.empty())) {
        const int rowStride = std::clamp<int>(static_cast<int>(buffer.rowStride), 1, 1 << 20);
        const int stride =
            rowStride > 1 ? rowStride : std::max(1, std::max(samples.width(), samples.height()) / thumbnailSamples);
        (isOutput ? call.thumbnail.outputs : call.thumbnail.inputs)
            .emplace_back(everyFewPixels(samples, buffer.columnStride > 1 ? 1 : stride, stride / rowStride), colours);
        if (call.note.hasOutlines != 0)
            call.thumbnail.outlines = outlinesIn(call.note.outlines, 1 / static_cast<float>(stride));
    }
    if (call.note.extent != CallNote::Extent::Thumbnail)
        (isOutput ? call.view.outputs : call.view.inputs).emplace_back(samples, colours);
}

void readImages(std::istream& stream, NotedCall& call) {
    for (const NotedBuffer& buffer : call.note.buffers) {
        Image samples(shapeOf(
            {.width = buffer.width, .height = buffer.height, .channels = buffer.channels, .depth = buffer.depth},
            buffer.bytes));
        readInto(stream, samples.rowData(0), buffer.bytes);
        add(call, buffer, samples, buffer.colours);
    }
    if (call.note.hasOutlines != 0)
        call.view.outlines = outlinesIn(call.note.outlines, 1);
}

/// A kernel's source is its first image, and its result the last that it changed, or else its last one.
void chooseBuffers(NotedCall& call, const std::array<std::map<std::uint32_t, std::string>, 2>& contents) {
    const auto& [before, after] = contents;
    bool hasSeenChange = false;
    for (std::uint32_t buffer = 0; buffer < call.note.bufferSizes.size(); ++buffer) {
        const bool hasChanged =
            before.contains(buffer) && after.contains(buffer) && before.at(buffer) != after.at(buffer);
        if (!call.inputBuffer && !hasChanged && viewOfBuffer(call.note, buffer, false))
            call.inputBuffer = buffer;
        else if ((hasChanged || !hasSeenChange) && viewOfBuffer(call.note, buffer, true))
            call.outputBuffer = buffer;
        hasSeenChange = hasSeenChange || hasChanged;
    }
    // A kernel that works in place has one image for both.
    if (call.note.bufferSizes.size() == 1)
        call.inputBuffer = call.outputBuffer = call.outputBuffer ? call.outputBuffer : call.inputBuffer;
}

void readBuffers(std::istream& stream, NotedCall& call) {
    const CallNote& note = call.note;
    if (std::ranges::any_of(note.launch.arguments, [&](const Capture::Passed& argument) {
            return argument.kind == Capture::Passed::Kind::Memory && argument.number >= note.bufferSizes.size();
        }))
        throw Error("a launch's argument names no buffer");
    std::array<std::map<std::uint32_t, std::string>, 2> contents;
    for (const NotedBuffer& buffer : note.buffers)
        contents.at(buffer.isOutput != 0 ? 1 : 0)[buffer.buffer] = readBytes(stream, buffer.bytes);
    const bool isWhole = note.extent == CallNote::Extent::Whole;
    if (isWhole)
        chooseBuffers(call, contents);
    for (const NotedBuffer& buffer : note.buffers) {
        const bool isOutput = buffer.isOutput != 0;
        std::optional<BufferView> view = viewOfBuffer(note, buffer.buffer, isOutput);
        if (!view || (isWhole && buffer.buffer != (isOutput ? call.outputBuffer : call.inputBuffer)))
            continue;
        const std::string& bytes = contents.at(isOutput ? 1 : 0)[buffer.buffer];
        if (view->step == 0 || std::cmp_greater(view->rows, bytes.size() / view->step))
            throw Error("a launch's picture is larger than its buffer");
        const std::string colours = std::exchange(view->isBgr, false) ? "" : "RGB";
        add(call, buffer, view->imageOf(bytes), colours);
    }
}

} // namespace

std::vector<Path> NoteReader::waiting() const {
    std::vector<Path> files;
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(m_folder, ignored), end; entry != end; entry.increment(ignored)) {
        if (entry->path().extension() == ".note")
            files.push_back(entry->path());
    }
    std::ranges::sort(files, {}, [](const Path& file) { return numberIn(file.stem().string()); });
    return files;
}

std::optional<NotedCall> NoteReader::take(const Path& file) {
    const ScopeExit removal([&] {
        std::error_code ignored;
        std::filesystem::remove(file, ignored);
    });
    try {
        std::ifstream stream(file, std::ios::binary);
        return read(stream);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

NotedCall NoteReader::read(std::istream& stream) {
    NotedCall call;
    std::uint64_t length = 0;
    readInto(stream, &length, sizeof(length));
    const std::string bytes = readBytes(stream, length);
    ByteReader{bytes}(call.note);
    const CallPlace& place = m_places.placeOf(call.note.start);
    call.line = {asUtf8(place.file), place.line, place.function.empty() ? call.note.launch.kernel : place.function,
                 place.caller};
    call.controls = controlsOf(call.note);
    call.note.launch.kernel.empty() ? readImages(stream, call) : readBuffers(stream, call);
    call.measure = call.view.measure();
    return call;
}

} // namespace umatscope
