#include "gui/core/worker/EngineWorker.h"

#include "engine/base/Text.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"

namespace umatscope {

EngineWorker::EngineWorker(const Storage& storage) {
    const auto onCompile = [this](const Lookup& lookup) {
        m_thread.deliver(
            [this, lookup] { setActivity(qs("Compiling " + lookup.kernel + "  " + join(lookup.options, " "))); });
    };
    const auto onStored = [this] {
        m_thread.deliver([this] {
            post({[](Engine& engine) {
                engine.cache.collectStored();
                return nullptr;
            }});
        });
    };
    m_engine = std::make_unique<Engine>(storage, CacheHooks{onCompile, isolatedBinaryMaker(), onStored});
    m_engine->recorder.listenToProgress([this](double share) {
        m_thread.deliver([this, percent = static_cast<int>(100 * share)] {
            if (!m_jobActivity.isEmpty())
                setActivity(QString("%1 %  ").arg(percent) + m_jobActivity);
        });
    });
    m_dragging.setSingleShot(true);
    m_dragging.setInterval(250);
    connect(&m_dragging, &QTimer::timeout, this, &EngineWorker::startNext);
    post(
        {.work =
             [this](Engine& engine) { return [this, devices = engine.devices.list()] { emit devicesFound(devices); }; },
         .activity = "Starting the OpenCL drivers"});
}

EngineWorker::~EngineWorker() {
    m_thread.start([this](const std::stop_token&) {
        m_engine->finishStoring(std::chrono::seconds(1));
        m_engine.reset();
        return nullptr;
    });
    m_thread.wait();
}

void EngineWorker::post(Job job) {
    m_posted.push_back(std::move(job));
    startNext();
}

void EngineWorker::submit(Slot slot, Job job) {
    if (const auto waiting = std::ranges::find(m_slots, slot, &std::pair<Slot, Job>::first); waiting != m_slots.end())
        waiting->second = std::move(job);
    else
        m_slots.emplace_back(slot, std::move(job));
    startNext();
}

void EngineWorker::drop(Slot slot) {
    std::erase_if(m_slots, [slot](const auto& waiting) { return waiting.first == slot; });
}

void EngineWorker::postStep(Job job) {
    m_steps.push_back(std::move(job));
    startNext();
}

bool EngineWorker::isWaiting(Slot slot) const {
    return std::ranges::count(m_slots, slot, &std::pair<Slot, Job>::first) > 0;
}

void EngineWorker::startNext() {
    const auto takeFirst = [](auto& queue) {
        auto first = std::move(queue.front());
        queue.pop_front();
        return first;
    };
    if (m_busy)
        return;
    m_runsUrgent = !m_posted.empty() || !m_slots.empty();
    if (!m_posted.empty()) {
        start(takeFirst(m_posted));
    } else if (!m_slots.empty()) {
        m_runningSlot = m_slots.front().first;
        start(takeFirst(m_slots).second);
    } else if (!m_dragging.isActive() && !m_steps.empty()) {
        start(takeFirst(m_steps));
    } else if (!m_dragging.isActive() && m_hasUnstored) {
        start({[](Engine& engine) {
            engine.cache.storeCompiled();
            return nullptr;
        }});
    }
}

void EngineWorker::start(Job job) {
    m_busy = true;
    m_jobActivity = job.activity;
    setActivity(job.activity);
    if (!job.onFailure)
        job.onFailure = [this](const Failure& failure) { emit workFailed(failure); };
    m_thread.start([this, job = std::move(job)](const std::stop_token&) {
        TaskThread::Continuation handle;
        try {
            handle = job.work(*m_engine);
        } catch (const std::exception& exception) {
            handle = [onFailure = job.onFailure, failure = Failure::from(exception)] { onFailure(failure); };
        }
        return [this, handle = std::move(handle), events = m_engine->recorder.takeBackground(),
                notices = m_engine->takeNotices(), hasUnstored = m_engine->cache.hasUnstored()] {
            if (const auto slot = std::exchange(m_runningSlot, std::nullopt); slot == Slot::Run || slot == Slot::Frame)
                m_dragging.start();
            m_runsUrgent = false;
            m_hasUnstored = hasUnstored;
            setActivity({});
            if (handle)
                handle();
            if (!events.empty())
                emit traced(events);
            for (const std::string& notice : notices)
                emit noticed(qs(notice));
            m_busy = false;
            startNext();
        };
    });
}

void EngineWorker::setActivity(const QString& text) {
    if (std::exchange(m_activity, text) != text)
        emit activityChanged();
}

} // namespace umatscope
