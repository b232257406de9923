#include "engine/ocl/PoclCache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <mutex>

namespace umatscope {
namespace {

/// What the signal handler needs, which can reach nothing else. It is filled once and never freed.
struct Alarm {
    std::string mark;
    std::string message;
};

std::atomic<const Alarm*> armed;
std::atomic<int> runningCalls;

void onCrash(int signal) {
    if (runningCalls > 0) {
        const Alarm& alarm = *armed;
        close(open(alarm.mark.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
        [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, alarm.message.data(), alarm.message.size());
        _exit(1);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace

Path poclCacheFolder() {
    if (const char* folder = std::getenv("POCL_CACHE_DIR"))
        return folder;
    if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder != '\0')
        return Path(folder) / "pocl/kcache";
    const char* home = std::getenv("HOME");
    return home != nullptr ? Path(home) / ".cache/pocl/kcache" : "/tmp/pocl/kcache";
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
        armed = new Alarm{
            mark, fmt::format("\numatscope: PoCL has crashed, as it does if its own cache is damaged. The next start "
                              "tries to mend that. If it crashes too, {}.\n",
                              remedy)};
        for (const int signal : {SIGABRT, SIGBUS})
            std::signal(signal, onCrash);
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
