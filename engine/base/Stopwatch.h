#pragma once

#include <chrono>

namespace umatscope {

/// The system's monotonic clock, which all processes share.
inline double nowMs() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Measures host time since its construction.
class Stopwatch {
public:
    double startMs() const { return m_startMs; }
    double ms() const { return nowMs() - m_startMs; }

private:
    double m_startMs = nowMs();
};

} // namespace umatscope
