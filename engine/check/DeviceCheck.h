#pragma once

#include "engine/chain/Engine.h"

namespace umatscope {

/// What the check of one operation found.
struct CheckedJob {
    std::string name;
    /// The cases that ran, which leaves out those that do not suit the operation or the device.
    int cases = 0;
    /// Each names its case.
    std::vector<std::string> failures;
};

/// Runs every operation and then the frame kernel on a device, against the host: with every choice, at every depth,
/// and at small and long shapes. `onChecked` hears of each as it ends. The cases are the same every time.
void checkDevice(Engine& engine, const std::string& device, const std::function<void(const CheckedJob&)>& onChecked);

} // namespace umatscope
