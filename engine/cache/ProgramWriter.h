#pragma once

#include "engine/cache/BinaryStore.h"
#include "engine/trace/Trace.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace umatscope {

/// Writes programs to the disk cache on a thread of its own, which makes no OpenCL call.
class ProgramWriter {
public:
    /// Has another process build a program, with these flags after its options, and returns the binary. Throws Error.
    using BinaryMaker = std::function<std::string(const ProgramKey&, const std::string& flags, const std::stop_token&)>;

    struct Job {
        /// If it has no binary yet, the BinaryMaker is asked for it.
        StoredProgram program;
        std::string flags;
        bool toDisk = true;
        /// Filled in by the writer.
        std::vector<Event> events;
        std::string failure;
    };

    /// `onDone` is called on the writer's thread after each job.
    ProgramWriter(BinaryStore store, BinaryMaker makeBinary, std::function<void()> onDone);

    bool canMakeBinaries() const { return static_cast<bool>(m_makeBinary); }

    void add(Job job);

    /// Returns once every job is done, or after that long. The destructor drops what is left.
    void wait(std::chrono::milliseconds patience);

    std::vector<Job> takeDone();

private:
    void serve(const std::stop_token& stop);
    void write(Job& job, const std::stop_token& stop) const;

    BinaryStore m_store;
    BinaryMaker m_makeBinary;
    std::function<void()> m_onDone;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    /// The first is the one being written.
    std::deque<Job> m_waiting;
    std::vector<Job> m_done;
    std::jthread m_thread;
};

} // namespace umatscope
