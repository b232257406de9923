#include "engine/watch/snapshot/SnapshotFile.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"

#include <fmt/format.h>

namespace umatscope {
Shape shapeOf(const CallPicture& picture, std::uint64_t bytes) {
    const auto* depth = std::ranges::find(allDepths, picture.depth, [](Depth each) { return name(each); });
    const std::uint64_t pixels = std::uint64_t{picture.width} * picture.height;
    if (depth == allDepths.end() || pixels == 0 || pixels > Snapshot::mostBytes || picture.channels < 1 ||
        picture.channels > 4 || pixels * picture.channels * sampleBytes(*depth) != bytes)
        throw Error("it is damaged: a picture's size does not fit its samples");
    return {static_cast<int>(picture.width), static_cast<int>(picture.height), static_cast<int>(picture.channels),
            *depth};
}

Snapshot decodeSnapshot(std::string_view bytes) {
    Snapshot snapshot;
    ByteReader reader(snapshotFormat.bodyOf(bytes));
    reader(snapshot);
    for (const CallPicture& picture : snapshot.pictures)
        shapeOf(picture, picture.samples.size());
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

CallImage imageOf(const CallPicture& picture) {
    Image image(shapeOf(picture, picture.samples.size()));
    std::memcpy(image.rowData(0), picture.samples.data(), picture.samples.size());
    return {image, {}};
}

} // namespace umatscope
