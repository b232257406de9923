#pragma once

#include "engine/watch/Messages.h"

namespace umatscope {

/// What an OpenCL call does, as far as that helps to tell where one call of an OpenCV function ends and the next
/// begins.
enum class Deed : std::uint8_t { Build, Launch, ImageDownload, OtherTransfer };

int currentThread();

/// Reads the stack for the outermost cv:: function.
CallStart identifyCaller(Deed deed);

/// For the child of a fork.
void forgetThread();

} // namespace umatscope
