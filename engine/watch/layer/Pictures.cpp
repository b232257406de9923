#include "engine/watch/layer/Pictures.h"

#include "engine/platform/Guest.h"
#include "engine/watch/layer/Caller.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/Reporter.h"
#include "engine/watch/snapshot/Snapshot.h"

#include <atomic>
#include <cmath>

namespace umatscope {
namespace {

thread_local bool isInSnapshot = false;
std::atomic<std::uint64_t> pictureBytes;
std::atomic<std::uint64_t> pictureCount;

} // namespace

bool beginCallForSnapshot(std::uint64_t place) {
    static const char* const frameText = std::getenv(snapshotVariable);
    if (frameText == nullptr)
        return false;
    isInSnapshot = LockedObjects()->snapshotRounds[currentThread()].begin(
        place, [](std::uint64_t round) { return round == std::strtoull(frameText, nullptr, 10); });
    return isInSnapshot;
}

bool isCallInSnapshot() {
    return isInSnapshot;
}

bool reservePictureBytes(std::uint64_t bytes) {
    const std::uint64_t reserved = pictureBytes += bytes;
    if (reserved <= Snapshot::mostBytes)
        return true;
    pictureBytes -= bytes;
    leavePicture(threadMs(), ".refused", {});
    return false;
}

void leavePicture(double atMs, std::string_view ending, std::string_view bytes) {
    const std::string name = spoolFolder() + std::string(picturesFolder) + std::to_string(currentProcessId()) + '-' +
                             std::to_string(currentThread()) + '-' + std::to_string(std::llround(1000 * atMs)) + '-' +
                             std::to_string(++pictureCount);
    if (claimFile(name))
        fillClaim(name, name + std::string(ending), {bytes});
}

} // namespace umatscope
