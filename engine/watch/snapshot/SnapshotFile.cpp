#include "engine/watch/snapshot/SnapshotFile.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

Shape shapeOf(const CallPicture& picture) {
    const auto* depth = std::ranges::find(allDepths, picture.depth, [](Depth each) { return name(each); });
    const std::uint64_t pixels = std::uint64_t{picture.width} * picture.height;
    if (depth == allDepths.end() || pixels == 0 || pixels > Snapshot::mostBytes || picture.channels < 1 ||
        picture.channels > 4 || pixels * picture.channels * sampleBytes(*depth) != picture.samples.size())
        throw Error("it is damaged: a picture's size does not fit its samples");
    return {static_cast<int>(picture.width), static_cast<int>(picture.height), static_cast<int>(picture.channels),
            *depth};
}

} // namespace

Snapshot decodeSnapshot(std::string_view bytes) {
    Snapshot snapshot;
    ByteReader reader(snapshotFormat.bodyOf(bytes));
    reader(snapshot);
    std::ranges::for_each(snapshot.pictures, shapeOf);
    return snapshot;
}

Snapshot readSnapshot(const Path& path) {
    try {
        return decodeSnapshot(SealedFormat::read(path, 2 * Snapshot::mostBytes,
                                                 "a snapshot's pictures may have " + byteText(Snapshot::mostBytes)));
    } catch (const Error& error) {
        throw Error(fmt::format("cannot open the snapshot {}: {}", path.string(), error.what()));
    }
}

Image imageOf(const CallPicture& picture) {
    Image image(shapeOf(picture));
    std::byte* samples = image.rowData(0);
    std::memcpy(samples, picture.samples.data(), picture.samples.size());
    const std::size_t size = sampleBytes(image.depth());
    for (std::size_t at = 0; picture.channels >= 3 && at < picture.samples.size(); at += size * picture.channels)
        std::swap_ranges(samples + at, samples + at + size, samples + at + 2 * size);
    return image;
}

} // namespace umatscope
