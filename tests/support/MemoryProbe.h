#pragma once

namespace umatscope::test {

/// The process's resident memory and its peak since this object was made, both above the level at that time.
class MemoryProbe {
public:
    MemoryProbe();
    double currentBytes() const;
    double peakBytes() const;

private:
    double m_baseline;
};

} // namespace umatscope::test
