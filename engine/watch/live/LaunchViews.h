#pragma once

#include "engine/capture/BufferView.h"
#include "engine/watch/live/CallNote.h"

namespace umatscope {

/// How a buffer of a noted launch is an image. Nothing if neither its arguments nor the launch's size tell that.
std::optional<BufferView> viewOfBuffer(const CallNote& note, std::size_t buffer, bool isWritten);

} // namespace umatscope
