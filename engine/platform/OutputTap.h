#pragma once

#include "engine/platform/Files.h"

#include <atomic>
#include <thread>

namespace umatscope {

/// How much of a watched program's latest output is kept for the window.
inline constexpr std::size_t keptOutputBytes = std::size_t{1} << 20;

/// Stands between a program and one of our standard streams, and adds what passes to a file for the window.
class OutputTap {
public:
    /// With `asTerminal` the program writes to a terminal, which makes most flush each line. Bytes pass unchanged.
    OutputTap(int stream, const Path& copy, bool asTerminal);

    /// For the program. Ours must be closed once it has started.
    Handle takeProgramsEnd() { return std::move(m_programsEnd); }
    /// Whether every process has closed that end, and all is passed on.
    bool isDone() const { return m_isDone; }

private:
    void relay(const std::stop_token& stop);

    int m_stream;
    Handle m_copy;
    Handle m_ourEnd;
    Handle m_programsEnd;
    std::atomic<bool> m_isDone = false;
    std::jthread m_thread;
};

} // namespace umatscope
