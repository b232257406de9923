#include "engine/watch/layer/HostContent.h"

#include "engine/watch/layer/ThreadClock.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <optional>

namespace umatscope {
namespace {

/// An image in host memory, known by its place and by a few of its words. The place alone may just have been reused.
struct Sampled {
    const void* host = nullptr;
    std::size_t bytes = 0;
    std::array<std::uint64_t, 16> words{};
    std::optional<std::size_t> checksum;

    static Sampled of(const void* host, std::size_t bytes) {
        Sampled image{host, bytes};
        const std::size_t gap = bytes / image.words.size() - 1;
        for (std::size_t i = 0; i < image.words.size(); ++i)
            std::memcpy(&image.words.at(i), static_cast<const char*>(host) + i * gap + gap / 2, sizeof(std::uint64_t));
        return image;
    }

    bool isMostly(const Sampled& other) const {
        return 2 * std::inner_product(words.begin(), words.end(), other.words.begin(), std::size_t{0}, std::plus(),
                                      std::equal_to()) >=
               words.size();
    }
};

/// This thread's latest, the newest first.
thread_local std::array<Sampled, 4> recentDownloads{};

bool isSeenImage(std::size_t bytes) {
    return bytes >= smallestImageBytes && !ThreadClock::current().isPaused();
}

/// The first frames are checked whole, and after them so few downloads that the program does not feel it.
bool mayCheck(std::size_t bytes) {
    constexpr double bytesAtFirst = 128 << 20;
    constexpr double bytesPerMs = 4 << 10;
    static const double startMs = nowMs();
    static std::atomic<std::uint64_t> checkedBytes;
    if (static_cast<double>(checkedBytes) > bytesAtFirst + bytesPerMs * (nowMs() - startMs))
        return false;
    checkedBytes += bytes;
    return true;
}

std::size_t checksumOf(const void* host, std::size_t bytes) {
    const UnseenWork unseen;
    return std::hash<std::string_view>()({static_cast<const char*>(host), bytes});
}

} // namespace

void noteDownload(const void* host, std::size_t bytes) {
    if (!isSeenImage(bytes))
        return;
    std::shift_right(recentDownloads.begin(), recentDownloads.end(), 1);
    recentDownloads.front() = Sampled::of(host, bytes);
    if (mayCheck(bytes))
        recentDownloads.front().checksum = checksumOf(host, bytes);
}

bool holdsDownload(const void* host, std::size_t bytes) {
    return isSeenImage(bytes) && std::ranges::any_of(recentDownloads, [&](const Sampled& down) {
               return down.host == host && down.bytes == bytes && down.isMostly(Sampled::of(host, bytes));
           });
}

HostChange changeSinceDownload(const void* host, std::size_t bytes) {
    const auto* down = std::ranges::find_if(
        recentDownloads, [&](const Sampled& each) { return each.host == host && each.bytes == bytes; });
    if (down == recentDownloads.end())
        down = std::ranges::find(recentDownloads, bytes, &Sampled::bytes);
    if (!isSeenImage(bytes) || down == recentDownloads.end() || !down->checksum)
        return HostChange::Unknown;
    return down->words == Sampled::of(host, bytes).words && down->checksum == checksumOf(host, bytes)
               ? HostChange::Unchanged
               : HostChange::Changed;
}

} // namespace umatscope
