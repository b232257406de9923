#pragma once

#include "engine/ocl/Device.h"

namespace umatscope {

/// Compiles and runs one small kernel, past the program cache. Throws, naming the device, unless its answers are right.
DeviceTraits runSelfTest(const Device& device);

} // namespace umatscope
