#include "tests/support/MemoryProbe.h"

#include <windows.h>

#include <psapi.h>

namespace umatscope::test {
namespace {

PROCESS_MEMORY_COUNTERS counters() {
    PROCESS_MEMORY_COUNTERS memory{};
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof(memory));
    return memory;
}

} // namespace

MemoryProbe::MemoryProbe() : m_baseline(static_cast<double>(counters().WorkingSetSize)) {}

double MemoryProbe::currentBytes() const {
    return static_cast<double>(counters().WorkingSetSize) - m_baseline;
}

// Windows cannot set its record back, so an earlier peak counts too.
double MemoryProbe::peakBytes() const {
    return static_cast<double>(counters().PeakWorkingSetSize) - m_baseline;
}

} // namespace umatscope::test
