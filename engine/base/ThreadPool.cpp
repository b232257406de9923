#include "engine/base/ThreadPool.h"
#include "engine/base/PerProcess.h"

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

namespace umatscope {
namespace {

/// It is never destroyed, so that its threads may outlast the end of the program's statics.
class ThreadPool {
public:
    void run(std::size_t helpers, const std::function<void(std::size_t)>& serve) {
        Job job{serve};
        std::unique_lock lock(m_mutex);
        for (; m_free < m_seats.size() + helpers; ++m_free)
            std::thread([this] { help(); }).detach();
        m_seats.insert(m_seats.end(), helpers, &job);
        lock.unlock();
        for (std::size_t helper = 0; helper < helpers; ++helper)
            m_offered.notify_one();

        serve(0);
        lock.lock();
        std::erase(m_seats, &job);
        m_ended.wait(lock, [&] { return job.ended == job.begun; });
    }

private:
    struct Job {
        const std::function<void(std::size_t)>& serve;
        std::size_t begun = 0;
        std::size_t ended = 0;
    };

    void help() {
        constexpr std::chrono::milliseconds patience(100);
        std::unique_lock lock(m_mutex);
        while (m_offered.wait_for(lock, patience, [this] { return !m_seats.empty(); })) {
            Job& job = *m_seats.front();
            m_seats.pop_front();
            const std::size_t worker = ++job.begun;
            --m_free;
            lock.unlock();
            job.serve(worker);
            lock.lock();
            ++m_free;
            if (++job.ended == job.begun)
                m_ended.notify_all();
        }
        --m_free;
    }

    std::mutex m_mutex;
    std::condition_variable m_offered;
    std::condition_variable m_ended;
    /// A job stands here once for each helper that it still wants.
    std::deque<Job*> m_seats;
    /// The threads that serve no job.
    std::size_t m_free = 0;
};

} // namespace

void serveOnPool(std::size_t helpers, const std::function<void(std::size_t)>& serve) {
    helpers > 0 ? perProcess<ThreadPool>().run(helpers, serve) : serve(0);
}

} // namespace umatscope
