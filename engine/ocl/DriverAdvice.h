#pragma once

#include <string>
#include <vector>

namespace umatscope {

/// What discovery saw.
struct DriverSurvey {
    std::vector<std::string> platforms;
    /// Those below OpenCL 1.2.
    std::vector<std::string> oldDevices;
    bool hasDevice = false;
    bool hasGpu = false;
};

/// Looks at the system for the reason why a GPU, or any device, is missing. Empty if there is nothing to mend.
std::string driverAdvice(const DriverSurvey& survey);

enum class DriverWork : bool { Start, Compile };

/// Under a tight limit on its memory a driver hangs or crashes rather than fail. Empty unless that would happen.
std::string lackOfAddressSpace(DriverWork work);

} // namespace umatscope
