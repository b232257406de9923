#include "engine/cache/ProgramWriter.h"

#include "engine/base/Stopwatch.h"

#include <utility>

namespace umatscope {

ProgramWriter::ProgramWriter(BinaryStore store, BinaryMaker makeBinary, std::function<void()> onDone)
    : m_store(std::move(store)), m_makeBinary(std::move(makeBinary)), m_onDone(std::move(onDone)) {}

void ProgramWriter::add(Job job) {
    const std::scoped_lock lock(m_mutex);
    if (!m_thread.joinable())
        m_thread = std::jthread([this](const std::stop_token& stop) { serve(stop); });
    m_waiting.push_back(std::move(job));
    m_changed.notify_all();
}

void ProgramWriter::wait(std::chrono::milliseconds patience) {
    std::unique_lock lock(m_mutex);
    m_changed.wait_for(lock, patience, [this] { return m_waiting.empty(); });
}

std::vector<ProgramWriter::Job> ProgramWriter::takeDone() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_done, {});
}

void ProgramWriter::serve(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, stop, [this] { return !m_waiting.empty(); }) && !stop.stop_requested()) {
        Job job = std::move(m_waiting.front());
        lock.unlock();
        write(job, stop);
        lock.lock();
        m_waiting.pop_front();
        m_done.push_back(std::move(job));
        m_changed.notify_all();
        if (m_onDone)
            m_onDone();
    }
}

void ProgramWriter::write(Job& job, const std::stop_token& stop) const {
    const auto timed = [&](Event::Kind kind, const auto& action) {
        const Stopwatch stopwatch;
        action();
        job.events.push_back(Event::of(kind, job.program.kernel, stopwatch.startMs(), stopwatch.ms()));
    };
    try {
        if (job.program.binary.empty())
            timed(Event::Kind::Binary, [&] { job.program.binary = m_makeBinary(job.program.key, job.flags, stop); });
        if (job.toDisk)
            timed(Event::Kind::Write, [&] { m_store.store(job.program); });
    } catch (const std::exception& error) {
        job.failure = error.what();
    }
}

} // namespace umatscope
