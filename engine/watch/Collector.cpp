#include "engine/watch/Collector.h"

#include "engine/watch/Ring.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <cstdlib>

namespace umatscope {

struct Collector::Spool {
    Descriptor file;
    std::shared_ptr<Ring> ring;
    ProcessLog log;
};

Collector::Collector(Path folder) : m_folder(std::move(folder)) {}

Collector::~Collector() = default;

void Collector::adoptNewSpools() {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(m_folder, ignored)) {
        const Path& path = entry.path();
        if (!path.has_extension())
            continue;
        m_hasSeenProcess = true;
        Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
        // From here on, the file goes with the last of its two users.
        remove(path, ignored);
        void* memory = path.extension() == ".spool"
                           ? mmap(nullptr, sizeof(Ring), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0)
                           : MAP_FAILED;
        if (memory == MAP_FAILED) {
            ++m_unwatched;
            continue;
        }
        m_spools.push_back({std::move(file),
                            {static_cast<Ring*>(memory), [](Ring* ring) { munmap(ring, sizeof(Ring)); }},
                            ProcessLog(std::stoi(path.filename()), m_builds)});
    }
}

bool Collector::drain(Spool& spool, bool isLast, std::string& lines) {
    // One busy process must not hold up the others, or the program's signals.
    constexpr int mostMessages = 30'000;
    bool hasEnded = isLast || flock(spool.file.get(), LOCK_EX | LOCK_NB) == 0;
    spool.log.noteLostCalls(spool.ring->takeLostCalls());
    try {
        std::string message;
        for (int count = 0; (hasEnded || count < mostMessages) && spool.ring->pop(message); ++count)
            spool.log.take(message);
    } catch (const Error&) {
        ++m_unwatched;
        hasEnded = true;
    }
    spool.log.release(hasEnded, [&](const WatchedCall& call) { appendRecordLine(lines, call, m_started.startMs()); });
    return hasEnded;
}

std::string Collector::collect(bool isLast) {
    adoptNewSpools();
    std::string lines;
    m_spools.remove_if([&](Spool& spool) { return drain(spool, isLast, lines); });
    return lines;
}

bool Collector::hasRunningProcess() const {
    return !m_spools.empty();
}

} // namespace umatscope
