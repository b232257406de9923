#pragma once

#include <string>
#include <vector>

namespace umatscope {

/// What discovery saw.
struct DriverSurvey {
    std::vector<std::string> platforms;
    bool hasDevice = false;
    bool hasGpu = false;
};

/// Looks at the system for the reason why a GPU, or any device, is missing. Empty if there is nothing to mend.
std::string driverAdvice(const DriverSurvey& survey);

} // namespace umatscope
