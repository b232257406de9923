#include "engine/base/Parallel.h"

#include "engine/base/Memory.h"
#include "engine/base/StopCheck.h"
#include "engine/base/ThreadPool.h"
#include <atomic>
#include <mutex>
#include <thread>

namespace umatscope {

std::size_t coreCount() {
    // Each thread takes addresses for its stack and its heap, which a limit on them may not have room for.
    static const std::size_t cores =
        std::clamp<std::uint64_t>(roomUnderLimits() >> 30U, 1, std::max(1U, std::thread::hardware_concurrency()));
    return cores;
}

void inParallel(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::size_t failedIndex = count;
    std::exception_ptr failure;
    const auto serve = [&](std::size_t worker) {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                work(index, worker);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(mutex);
                if (index < failedIndex)
                    std::tie(failedIndex, failure) = std::pair(index, std::current_exception());
            }
        }
    };
    serveOnPool(std::clamp<std::size_t>(count, 1, coreCount()) - 1, serve);
    if (failure)
        std::rethrow_exception(failure);
}

void inBands(int rows, std::size_t rowBytes, const std::function<void(int, int)>& work) {
    constexpr std::size_t bandBytes = 1 << 20;
    const std::size_t bandRows = divideUp(bandBytes, rowBytes);
    inParallel(divideUp(rows, bandRows), [&](std::size_t band, std::size_t) {
        work(static_cast<int>(band * bandRows), static_cast<int>(std::min<std::size_t>(rows, (band + 1) * bandRows)));
    });
}

std::size_t sumOverRows(int rows, std::size_t rowBytes, const std::function<std::size_t(int)>& count) {
    std::atomic<std::size_t> all = 0;
    inBands(rows, rowBytes, [&](int first, int end) {
        std::size_t inBand = 0;
        for (int y = first; y < end; ++y)
            inBand += count(y);
        all += inBand;
    });
    return all;
}

void shareRows(int rows, std::size_t rowBytes, const std::stop_token& stop, const std::function<void(int)>& work) {
    // A plain version spends many times as long on a byte as a copy does, so its bands are smaller.
    constexpr std::size_t costInCopies = 4;
    const StopCheck check(stop);
    inBands(rows, rowBytes * costInCopies, [&](int first, int end) {
        for (int y = first; y < end; ++y) {
            check.throwIfStopped();
            work(y);
        }
    });
}

} // namespace umatscope
