#pragma once

#include "engine/platform/Cameras.h"

#include <optional>

namespace umatscope {

/// FFmpeg's name for the mode's pixel format, or "mjpeg". It is empty for a format that is never asked for.
std::string_view formatNameOf(const CameraMode& mode);

/// A mode at the camera's full rate, which is at least 24 frames a second if any mode has that. It keeps the size that
/// the camera is set to where it can. At equal rates, uncompressed frames come first.
std::optional<CameraMode> chooseMode(const CameraModes& modes);

/// Such as "mjpeg at 30 fps".
std::string cameraModeText(std::string_view format, double rate);

} // namespace umatscope
