#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/video/VideoStream.h"

namespace umatscope {

/// Adds what the user should know about a converted frame: its coding, the notices for what is used as it is stored,
/// and why OpenCV would read it otherwise.
void describeFrame(const VideoStream& video, AVFrame& frame, Decoded& decoded);

} // namespace umatscope
