#pragma once

#include "engine/userkernel/dryrun/DryValue.h"

namespace umatscope {

/// The device of a dry run. It answers the built-in functions, and notes what they and the accesses reveal.
class DryDevice {
public:
    explicit DryDevice(const DryLaunch& launch) : m_launch(launch) {}

    DryValue call(std::string_view name, const std::vector<DryValue>& arguments);
    DryValue load(const DryValue& pointer);
    void store(const DryValue& pointer);

    DryTrace trace;
    /// Whether the work-item gets to the text that is being read.
    bool isReached = true;

private:
    std::optional<DryValue> askWorkItem(std::string_view name, double axis);
    DryValue useImage(std::string_view name, const std::vector<DryValue>& arguments);
    DryValue useMemory(std::string_view name, const std::vector<DryValue>& arguments);
    Footprint& note(const DryValue& pointer, bool isWrite);

    const DryLaunch& m_launch;
};

} // namespace umatscope
