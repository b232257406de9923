#pragma once

#include "engine/base/Files.h"
#include "engine/base/Stopwatch.h"
#include "engine/watch/ProcessLog.h"

#include <list>

namespace umatscope {

/// Makes the record's lines from the spools that watched processes leave in a folder.
class Collector {
public:
    explicit Collector(Path folder);
    Collector(const Collector&) = delete;
    Collector& operator=(const Collector&) = delete;
    ~Collector();

    /// The whole lines that have become ready. With `isLast` they include calls that have not finished.
    std::string collect(bool isLast = false);

    /// Those since the last call, with their times as the record counts them.
    std::vector<KernelSwapped> takeSwaps() { return std::exchange(m_swaps, {}); }

    /// See ProcessLog.
    void noteStopped() { m_wasStopped = true; }
    bool wasStopped() const { return m_wasStopped; }
    /// The moment from which the record counts its times.
    double originMs() const { return m_started.startMs(); }

    /// Whether any that has loaded OpenCL has not ended.
    bool hasRunningProcess() const;
    bool hasSeenProcess() const { return m_hasSeenProcess; }
    /// How many processes could not make their spool, or have overwritten it.
    int unwatchedProcesses() const { return m_unwatched; }

private:
    struct Spool;

    void adoptNewSpools();
    /// Tells whether the spool is done with.
    bool drain(Spool& spool, bool isLast, std::string& lines);

    Path m_folder;
    Stopwatch m_started;
    std::list<Spool> m_spools;
    std::vector<KernelSwapped> m_swaps;
    std::uint64_t m_builds = 0;
    bool m_hasSeenProcess = false;
    bool m_wasStopped = false;
    int m_unwatched = 0;
};

} // namespace umatscope
