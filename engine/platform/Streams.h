#pragma once

#include "engine/platform/Handle.h"

#include <optional>

namespace umatscope {

inline constexpr int standardOutput = 1;
inline constexpr int standardError = 2;

/// Whether a file name that the user has given means standard output, as "-" does.
bool namesStandardOutput(const std::string& name);

bool isTerminal(int stream);
/// Nothing unless the stream is a terminal.
std::optional<int> columnsOf(int stream);
/// Whether standard output and standard error lead to one place.
bool areStreamsJoined();

/// Turns standard output off and on again, also for what a driver writes to it.
class OutputSwitch {
public:
    OutputSwitch();

    void set(bool isOn) const;

private:
    Handle m_output;
    Handle m_nowhere;
};

/// For another process's output. It drops what does not fit, and what it holds outlives that process.
class LossyPipe {
public:
    /// Throws Error.
    explicit LossyPipe(std::size_t bytes);

    Handle takeWritingEnd() { return std::move(m_writingEnd); }
    /// What has been written since the last call. It never waits.
    std::string take() const;

private:
    std::size_t m_capacity;
    Handle m_readingEnd;
    Handle m_writingEnd;
};

} // namespace umatscope
