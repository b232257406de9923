#include "tests/support/MemoryProbe.h"

#include "tests/support/Fixtures.h"

#include <malloc.h>

#include <fstream>

namespace umatscope::test {
namespace {

double statusBytes(const QString& field) {
    return QString(contentOf("/proc/self/status")).section(field + ':', 1).section("kB", 0, 0).toDouble() * 1024;
}

/// Without what malloc merely keeps for later.
double residentBytes() {
    malloc_trim(0);
    return statusBytes("VmRSS");
}

} // namespace

MemoryProbe::MemoryProbe() : m_baseline(residentBytes()) {
    // Sets the kernel's record of the peak back to the current level.
    std::ofstream("/proc/self/clear_refs") << 5;
}

double MemoryProbe::currentBytes() const {
    return residentBytes() - m_baseline;
}

double MemoryProbe::peakBytes() const {
    return statusBytes("VmHWM") - m_baseline;
}

} // namespace umatscope::test
