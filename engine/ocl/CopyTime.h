#pragma once

#include "engine/ocl/Device.h"

namespace umatscope {

/// The median time of a copy of so many bytes from one buffer of the device to another.
double timeCopy(const Device& device, std::size_t bytes);

} // namespace umatscope
