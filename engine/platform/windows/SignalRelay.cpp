#include "engine/platform/SignalRelay.h"

#include "engine/platform/windows/Win32.h"

#include <atomic>

namespace umatscope {
namespace {

std::atomic<bool> isAskedToEnd;

BOOL WINAPI noteRequestToEnd(DWORD /*event*/) {
    isAskedToEnd = true;
    return TRUE;
}

} // namespace

SignalRelay::SignalRelay() {
    SetConsoleCtrlHandler(noteRequestToEnd, TRUE);
}

SignalRelay::~SignalRelay() {
    SetConsoleCtrlHandler(noteRequestToEnd, FALSE);
}

// The console sends its events to all of its processes, so there is nothing to pass on.
bool SignalRelay::relay(std::chrono::milliseconds patience, int /*program*/) {
    Sleep(patience.count());
    const bool hasCome = isAskedToEnd.exchange(false);
    m_wasInterrupted = m_wasInterrupted || hasCome;
    return hasCome;
}

} // namespace umatscope
