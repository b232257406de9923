#pragma once

#include "engine/image/Shape.h"
#include "engine/ops/Values.h"
#include "engine/ops/threshold/LaunchConfig.h"

namespace umatscope {

/// The stride and vector width that OpenCV 4 uses for such an image. It leaves the local size to the driver.
LaunchChoice openCvChoice(const DeviceInfo& device, const Shape& shape);

/// Gives the threshold's values that choice, and the mark "as-opencv" in place of a local size.
void launchAsOpenCv(Values& values, const DeviceInfo& device, const Shape& shape);

/// What OpenCV adds to the options of every build on that vendor's devices. It can be empty.
std::string openCvVendorOption(const DeviceInfo& device);

} // namespace umatscope
