#include "engine/watch/Collector.h"

#include "engine/platform/Memory.h"
#include "engine/watch/Ring.h"

#include <cstdlib>

namespace umatscope {

struct Collector::Spool {
    SpoolFile file;
    ProcessLog log;

    Ring& ring() const { return *reinterpret_cast<Ring*>(file.memory()); }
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
        SpoolFile file(path, sizeof(Ring));
        if (path.extension() == ".spool" && file.memory() != nullptr)
            m_spools.push_back({std::move(file), ProcessLog(std::stoi(path.filename().string()), m_builds)});
        else
            ++m_unwatched;
    }
}

bool Collector::drain(Spool& spool, bool isLast, std::string& lines) {
    // One busy process must not hold up the others, or the program's signals.
    constexpr int mostMessages = 30'000;
    bool hasEnded = isLast || spool.file.hasMakerEnded();
    if (m_wasStopped)
        spool.log.noteStopped();
    spool.log.noteLostCalls(spool.ring().takeLostCalls());
    try {
        std::string message;
        for (int count = 0; (hasEnded || count < mostMessages) && spool.ring().pop(message); ++count)
            spool.log.take(message);
    } catch (const Error&) {
        ++m_unwatched;
        hasEnded = true;
    }
    for (const KernelSwapped& swap : spool.log.takeSwaps())
        m_swaps.emplace_back(swap).atMs -= m_started.startMs();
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
