#include "gui/model/EngineWorker.h"

#include "engine/base/Text.h"
#include "gui/support/Format.h"

namespace umatscope {

EngineWorker::EngineWorker(const Storage& storage) {
    m_pipeline = std::make_unique<Pipeline>(storage, [this](const Lookup& lookup) {
        m_thread.deliver(
            [this, lookup] { setActivity(qs("Compiling " + lookup.kernel + "  " + join(lookup.options, " "))); });
    });
    m_dragging.setSingleShot(true);
    m_dragging.setInterval(250);
    connect(&m_dragging, &QTimer::timeout, this, &EngineWorker::startNext);
    setActivity("Starting the OpenCL drivers");
    post([this](Pipeline& pipeline) { return [this, devices = pipeline.devices()] { emit devicesFound(devices); }; });
}

EngineWorker::~EngineWorker() {
    m_stop.request_stop();
    m_thread.start([this](const std::stop_token&) {
        m_pipeline.reset();
        return nullptr;
    });
    m_thread.wait();
}

void EngineWorker::stopEditedKernel() {
    m_stop.request_stop();
    if (m_runsRequest && m_waiting && m_waiting->kernel)
        m_waiting.reset();
}

void EngineWorker::submit(Request request) {
    // Going back to the built-in kernel must not wait for an edited one that hangs.
    if (!request.kernel)
        m_stop.request_stop();
    m_waiting = std::move(request);
    startNext();
}

void EngineWorker::post(Work work) {
    m_posted.push_back(std::move(work));
    startNext();
}

void EngineWorker::postStep(Work step, FailureHandler onFailure) {
    m_steps.emplace_back(std::move(step), std::move(onFailure));
    startNext();
}

void EngineWorker::startNext() {
    if (m_busy)
        return;
    if (!m_posted.empty()) {
        start(std::move(m_posted.front()), [this](const Failure& failure) { emit workFailed(failure); });
        m_posted.pop_front();
    } else if (m_waiting) {
        startRequest(*m_waiting);
        m_waiting.reset();
        m_dragging.start();
    } else if (!m_steps.empty() && !m_dragging.isActive()) {
        start(std::move(m_steps.front().first), std::move(m_steps.front().second));
        m_steps.pop_front();
    }
}

void EngineWorker::startRequest(Request request) {
    m_stop = {};
    request.stop = m_stop.get_token();
    if (request.kernel && !request.local)
        setActivity("Running the edited kernel. Ctrl+. stops it");
    m_runsRequest = true;
    start(
        [this, request](Pipeline& pipeline) {
            return [this, request, outcome = pipeline.run(request)] { emit finished(request, outcome); };
        },
        [this, request](const Failure& failure) { emit failed(request, failure); });
}

void EngineWorker::start(Work work, FailureHandler onFailure) {
    m_busy = true;
    m_thread.start([this, work = std::move(work), onFailure = std::move(onFailure)](const std::stop_token&) {
        TaskThread::Continuation handle;
        try {
            handle = work(*m_pipeline);
        } catch (const std::exception& exception) {
            handle = [onFailure, failure = Failure::from(exception)] { onFailure(failure); };
        }
        return [this, handle = std::move(handle)] {
            m_runsRequest = false;
            setActivity({});
            if (handle)
                handle();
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
