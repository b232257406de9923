#include "engine/watch/snapshot/SnapshotSaver.h"

#include "engine/base/Bytes.h"
#include "engine/base/Files.h"
#include "engine/base/Text.h"
#include "engine/capture/BufferView.h"
#include "engine/watch/profile/Frames.h"
#include "engine/watch/record/RecordFile.h"
#include "engine/watch/snapshot/SnapshotFile.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// A file that the layer has left, by what its name says.
struct LeftFile {
    Path path;
    CallPicture owner;
};

/// By their calls, and for each in the order in which they were taken.
std::map<std::uint64_t, std::map<std::uint64_t, LeftFile>> leftFiles(const WatchFolder& folder, const Profile& profile,
                                                                     double originMs) {
    std::map<std::uint64_t, std::map<std::uint64_t, LeftFile>> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder.pictures())) {
        std::vector<double> numbers;
        for (const std::string& part : split(entry.path().stem().string(), '-'))
            numbers.push_back(numberIn(part).value_or(0));
        if (!entry.path().has_extension() || numbers.size() != 4)
            continue;
        const CallPicture owner{static_cast<std::uint32_t>(numbers[0]), static_cast<std::uint32_t>(numbers[1]),
                                numbers[2] / 1000 - originMs};
        // The moment can be that at which the call returned, and the next one may follow within a microsecond.
        if (const std::optional<std::uint64_t> call = profile.callAt(owner.process, owner.thread, owner.atMs - 0.002))
            files[*call][static_cast<std::uint64_t>(numbers[3])] = {entry.path(), owner};
    }
    return files;
}

template <class Content>
Content unpacked(const Path& path) {
    const std::string bytes = readFile(path, 2 * Snapshot::mostBytes);
    Content content;
    ByteReader reader(bytes);
    reader(content);
    return content;
}

/// A kernel's source is its first image, and its result the last that it changed. A result may also equal the one that
/// the buffer held before.
std::optional<CallPicture> pictureOfLaunch(const Capture& launch, bool isOutput) {
    std::vector<BufferView> views = guessViews(launch);
    std::erase_if(views, [](const BufferView& view) { return !view.followsConvention || view.rows < 2; });
    if (views.empty() || (!isOutput && views.front().buffer != 0))
        return std::nullopt;
    if (isOutput)
        std::ranges::stable_partition(
            views, [&](const BufferView& view) { return launch.buffers[view.buffer].changed.empty(); });
    BufferView view = isOutput ? views.back() : views.front();
    // A snapshot keeps OpenCV's order.
    view.isBgr = false;
    if (isOutput && launch.buffers[view.buffer].changed.empty() && view.buffer + 1 < launch.buffers.size())
        return std::nullopt;
    const Image image =
        view.imageOf(isOutput ? launch.buffers[view.buffer].after() : launch.buffers[view.buffer].before);
    return CallPicture{.isOutput = isOutput,
                       .width = static_cast<std::uint32_t>(image.width()),
                       .height = static_cast<std::uint32_t>(image.height()),
                       .channels = static_cast<std::uint32_t>(image.channels()),
                       .depth = std::string(name(image.depth())),
                       .samples = {reinterpret_cast<const char*>(image.rowData(0)), image.shape().bytes()}};
}

/// Of a call in compiled code: what its first launch took, and what its last one gave.
std::vector<CallPicture> picturesOfCall(const std::map<std::uint64_t, LeftFile>& files) {
    std::vector<CallPicture> pictures;
    for (const auto& [number, file] : files) {
        if (file.path.extension() == ".picture")
            pictures.push_back(unpacked<CallPicture>(file.path));
    }
    for (const bool isOutput : {false, true}) {
        const Path& path = (isOutput ? files.rbegin()->second : files.begin()->second).path;
        if (auto picture =
                path.extension() == ".launch" ? pictureOfLaunch(unpacked<Capture>(path), isOutput) : std::nullopt)
            pictures.push_back(std::move(*picture));
    }
    return pictures;
}

std::string recordFor(const Path& path, double fromMs, double untilMs) {
    if (file_size(path) <= Snapshot::mostRecordBytes)
        return readFile(path, Snapshot::mostRecordBytes);
    std::string kept;
    std::ifstream lines(path, std::ios::binary);
    RecordFile(path).readAll([&](const Event& event) {
        if (event.kind != Event::Kind::Build && event.kind != Event::Kind::Trial &&
            (event.startMs < fromMs || event.startMs >= untilMs))
            return;
        kept.append(event.length + 1, '\n');
        lines.seekg(static_cast<std::streamoff>(event.offset)).read(&*(kept.end() - event.length - 1), event.length);
    });
    return kept;
}

} // namespace

void saveSnapshot(const WatchFolder& folder, const Profile& profile, double originMs, WatchState& state) {
    const auto& [number, file] = state.order.snapshot;
    try {
        const Frames frames(profile);
        if (number > frames.all.size())
            throw Error("the program ran " + counted(frames.all.size(), "frame"));
        const auto left = leftFiles(folder, profile, originMs);
        const std::vector<std::uint64_t> calls = frames.callsOf(number - 1, profile);
        const double endMs =
            number < frames.all.size() ? profile.calls()[frames.all[number].firstCall].startMs : HUGE_VAL;
        Snapshot snapshot{number, recordFor(folder.temporaryRecord(), profile.calls()[calls.front()].startMs, endMs)};
        bool isFull = frames.groupsOf(number - 1, profile).size() > Snapshot::mostCalls;
        for (const std::uint64_t call : calls) {
            const auto files = left.find(call);
            if (files == left.end())
                continue;
            const CallPicture& owner = files->second.begin()->second.owner;
            isFull = isFull || std::ranges::any_of(files->second, [](const auto& each) {
                         return each.second.path.extension() == ".refused";
                     });
            for (CallPicture& picture : picturesOfCall(files->second)) {
                std::tie(picture.process, picture.thread, picture.atMs) =
                    std::tuple(owner.process, owner.thread, profile.calls()[call].startMs);
                snapshot.pictures.push_back(std::move(picture));
            }
        }
        snapshotFormat.save(file, ByteWriter()(snapshot).bytes());
        state.snapshot = file;
        if (isFull)
            state.notices.push_back(
                fmt::format("The snapshot lacks pictures. It holds those of {} calls, and at most {}.",
                            Snapshot::mostCalls, byteText(Snapshot::mostBytes)));
        else if (snapshot.pictures.empty())
            state.notices.emplace_back(
                "The snapshot has no pictures, since no call of that frame has an image whose layout is known.");
    } catch (const Error& error) {
        state.notices.push_back(fmt::format("Frame {} was not saved: {}.", number, error.what()));
    }
}

} // namespace umatscope
