#pragma once

#include "engine/base/Stopwatch.h"
#include "engine/watch/layer/Caller.h"
#include "engine/watch/layer/DeviceTimer.h"
#include "engine/watch/layer/Reporter.h"
#include "engine/watch/layer/live/Noting.h"

namespace umatscope {

/// One call of the driver. Its beginning is reported first, so that the record has it even if it never returns.
class ReportedCall {
public:
    /// Nothing for a call that is a part of our own work.
    static std::optional<CallStart> startOf(Deed deed) {
        return ThreadClock::current().isPaused() ? std::nullopt : std::optional(identifyCaller(deed));
    }

    template <class Message>
    ReportedCall(Deed deed, const Message& message) : ReportedCall(startOf(deed), message) {}

    template <class Message>
    ReportedCall(std::optional<CallStart> start, const Message& message) {
        if (!start)
            return;
        ThreadTally& tally = ThreadTally::current();
        if constexpr (Message::kind == MessageKind::Build)
            ++(message.isFromBinary ? tally.diskHits : tally.compiles);
        tally.launches += Message::kind == MessageKind::Launch ? 1 : 0;
        m_startMs = start->startMs = threadMs();
        m_number = Reporter::instance().begin(*start, message);
    }

    template <class Message>
    void add(const Message& message) const {
        if (m_number != 0)
            Reporter::instance().send(m_number, message);
    }

    double ms() const { return threadMs() - m_startMs; }

    /// Has `command` enqueue with an event, which goes to `wanted` too unless that is null.
    template <class Command>
    cl_int enqueue(cl_command_queue queue, bool blocks, cl_event* wanted, const Command& command) const {
        ThreadTally::current().latestQueue = queue;
        if (m_number == 0)
            return command(wanted);
        cl_event event = nullptr;
        const cl_int status = command(&event);
        add(CallReturned{ms(), status, event != nullptr});
        if (event == nullptr)
            return status;
        if (wanted != nullptr) {
            *wanted = event;
            driver().clRetainEvent(event);
        }
        DeviceTimer::instance().follow(m_number, queue, event);
        if (blocks)
            DeviceTimer::instance().noteWaiting();
        return status;
    }

private:
    std::uint64_t m_number = 0;
    double m_startMs = 0;
};

/// Stands in for the place of a status that the program did not ask for.
class StatusPlace {
public:
    explicit StatusPlace(cl_int* given) : m_given(given) {}

    cl_int* get() { return m_given != nullptr ? m_given : &m_own; }

private:
    cl_int* m_given;
    cl_int m_own = CL_SUCCESS;
};

} // namespace umatscope
