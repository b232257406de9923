#pragma once

#include "engine/watch/record/RecordLine.h"

#include <deque>
#include <functional>
#include <unordered_map>
#include <utility>

namespace umatscope {

/// Puts the messages of one watched process together into calls.
class ProcessLog {
public:
    /// `builds` counts those of all processes.
    ProcessLog(int process, std::uint64_t& builds) : m_process(process), m_builds(builds) {}

    /// Throws Error if the bytes are no message.
    void take(std::string_view message);
    void noteLostCalls(std::uint64_t count) { m_lostCalls += count; }

    /// Those since the last call.
    std::vector<KernelSwapped> takeSwaps() { return std::exchange(m_swaps, {}); }

    /// The user has ended the program, so what it leaves unfinished is no fault.
    void noteStopped() { m_wasStopped = true; }

    /// Hands over the calls of which nothing more will be heard, in each thread's order.
    void release(bool hasEnded, const std::function<void(const WatchedCall&)>& receive);

private:
    void takeNews(MessageKind kind, ByteReader& reader);
    /// A buffer counts for the place that has used it first, or that `fills` it anew. On Intel's devices OpenCV keeps
    /// released buffers in a pool, from which any line can get them.
    void noteUse(WatchedCall& call, std::uint64_t buffer, std::uint64_t bytes, bool fills);
    void forgetBuffer(std::uint64_t buffer);
    void noteWaiting(const ThreadWaiting& waiting);
    WatchedCall& begin(std::uint64_t number, ByteReader& reader);
    void beginBuild(WatchedCall& call, BuildBegun build);
    void beginLaunch(WatchedCall& call, LaunchBegun launch);
    void noteCompleted(WatchedCall& call, const CommandCompleted& completed);
    void noteWaited(int thread);
    bool endedWithACompile(const WatchedCall& call) const;
    void noteBinary(const BinaryQueried& query);

    int m_process;
    std::uint64_t& m_builds;
    std::uint64_t m_lostCalls = 0;
    std::map<int, std::deque<std::pair<std::uint64_t, WatchedCall>>> m_threads;
    std::unordered_map<std::uint64_t, WatchedCall*> m_byNumber;
    std::unordered_map<std::uint64_t, std::shared_ptr<WatchedProgram>> m_programs;
    std::unordered_map<std::uint64_t, std::uint64_t> m_queueEndNs;
    /// The starts of builds and binary queries, by their ends, and those that have not ended.
    std::map<double, double> m_compiles;
    std::set<double> m_openCompiles;
    PlaceFinder m_places;
    /// By buffer: the place that first used it, and its size.
    std::unordered_map<std::uint64_t, std::pair<CallPlace*, std::uint64_t>> m_heldBuffers;
    /// By thread, until its next call.
    std::unordered_map<int, QueueMade> m_newQueues;
    std::vector<KernelSwapped> m_swaps;
    bool m_wasStopped = false;
    ReasonFinder m_reasons;
};

} // namespace umatscope
