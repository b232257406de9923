#include "engine/ocl/PoclCache.h"
#include "engine/platform/Interrupts.h"
#include "engine/platform/System.h"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <mutex>

namespace umatscope {
namespace {

std::atomic<int> runningCalls;

} // namespace

Path poclCacheFolder() {
    if (const char* folder = std::getenv("POCL_CACHE_DIR"))
        return folder;
    return usualPoclCache();
}

int removeEmptyPoclLibraries() {
    int removed = 0;
    std::error_code status;
    for (std::filesystem::recursive_directory_iterator entry(poclCacheFolder(), status), end; !status && entry != end;
         entry.increment(status)) {
        // PoCL links a library at the top of its cache, where it is empty at first, and aborts if it disappears. Only a
        // finished one is moved into its program's folder.
        const bool isFinishedLibrary = entry.depth() > 0 && entry->path().extension() == ".so";
        if (std::error_code ignored; isFinishedLibrary && entry->file_size(ignored) == 0)
            removed += std::filesystem::remove(entry->path(), ignored) ? 1 : 0;
    }
    return removed;
}

std::string guardAgainstPoclCache() {
    const Path mark = poclCacheFolder() / "umatscope-crashed-here";
    const std::string remedy =
        fmt::format("remove the folder {}, which is only PoCL's cache", poclCacheFolder().string());
    static std::once_flag once;
    std::call_once(once, [&] {
        armCrashAlarm(
            runningCalls, mark,
            fmt::format("\numatscope: PoCL has crashed, as it does if its own cache is damaged. The next start "
                        "tries to mend that. If it crashes too, {}.\n",
                        remedy));
    });
    if (std::error_code ignored; !std::filesystem::remove(mark, ignored))
        return {};
    const int removed = removeEmptyPoclLibraries();
    return removed > 0
               ? fmt::format("PoCL crashed last time. Its cache held {} empty files, which are now removed.", removed)
               : fmt::format("PoCL crashed last time. If it does so again, {}.", remedy);
}

PoclCall::PoclCall() {
    ++runningCalls;
}

PoclCall::~PoclCall() {
    --runningCalls;
}

} // namespace umatscope
