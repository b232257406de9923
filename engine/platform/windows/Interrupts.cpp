#include "engine/platform/Interrupts.h"

#include "engine/platform/Children.h"
#include "engine/platform/windows/Win32.h"

#include <cstdio>
#include <mutex>

namespace umatscope {
namespace {

std::atomic<bool> isNoted;
std::mutex deferralsMutex;
std::vector<std::stop_source*> deferrals;

/// It runs in a thread of its own.
BOOL WINAPI deferInterrupt(DWORD event) {
    isNoted = true;
    {
        const std::scoped_lock lock(deferralsMutex);
        for (std::stop_source* deferral : deferrals)
            deferral->request_stop();
    }
    // When the console closes, the process ends as soon as this returns, and otherwise after five seconds.
    if (event == CTRL_CLOSE_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

/// A process without a console gets no Ctrl+C, so it is asked to end through an event of this name.
std::wstring requestName(DWORD process) {
    return L"Local\\umatscope-end-" + std::to_wstring(process);
}

/// What the filter needs, which can reach nothing else. It is filled once and never freed.
struct Alarm {
    const std::atomic<int>& calls;
    Path mark;
    std::string message;
};

std::atomic<const Alarm*> armed;
std::atomic<LPTOP_LEVEL_EXCEPTION_FILTER> usualFilter;

LONG WINAPI onCrash(EXCEPTION_POINTERS* crash) {
    if (const Alarm& alarm = *armed; alarm.calls > 0) {
        openShared(alarm.mark, GENERIC_WRITE, OPEN_ALWAYS);
        writeAll(2, alarm.message);
        TerminateProcess(GetCurrentProcess(), 1);
    }
    return usualFilter != nullptr ? usualFilter.load()(crash) : EXCEPTION_CONTINUE_SEARCH;
}

} // namespace

DeferredInterrupts::DeferredInterrupts() {
    const std::scoped_lock lock(deferralsMutex);
    deferrals.push_back(&m_stop);
    SetConsoleCtrlHandler(deferInterrupt, TRUE);
    m_watcher =
        std::jthread([request = adopt(CreateEventW(nullptr, FALSE, FALSE, requestName(GetCurrentProcessId()).c_str()))](
                         const std::stop_token& ended) {
            const Handle end = adopt(CreateEventW(nullptr, TRUE, FALSE, nullptr));
            const std::stop_callback wake(ended, [&] { SetEvent(nativeOf(end)); });
            const std::array events{nativeOf(end), nativeOf(request)};
            if (WaitForMultipleObjects(events.size(), events.data(), FALSE, INFINITE) == WAIT_OBJECT_0 + 1)
                deferInterrupt(CTRL_C_EVENT);
        });
}

DeferredInterrupts::~DeferredInterrupts() {
    SetConsoleCtrlHandler(deferInterrupt, FALSE);
    const std::scoped_lock lock(deferralsMutex);
    std::erase(deferrals, &m_stop);
    if (hasCome() && deferrals.empty())
        passOnInterrupt(static_cast<int>(STATUS_CONTROL_C_EXIT));
}

bool DeferredInterrupts::hasCome() {
    return isNoted;
}

void askToEnd(int process) {
    if (SetEvent(nativeOf(adopt(OpenEventW(EVENT_MODIFY_STATE, FALSE, requestName(process).c_str())))) == 0)
        TerminateProcess(nativeOf(adopt(OpenProcess(PROCESS_TERMINATE, FALSE, process))), STATUS_CONTROL_C_EXIT);
}

void passOnInterrupt(int status) {
    if (static_cast<DWORD>(status) == STATUS_CONTROL_C_EXIT) {
        std::fflush(nullptr);
        TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
    }
}

void armCrashAlarm(const std::atomic<int>& calls, const Path& mark, const std::string& message) {
    armed = new Alarm{calls, mark, message};
    usualFilter = SetUnhandledExceptionFilter(onCrash);
}

} // namespace umatscope
