#pragma once

#include "engine/watch/snapshot/SnapshotFile.h"

namespace umatscope {

/// The middle of a call's picture, drawn as a square frame of `side` pixels.
Image thumbnailFrame(const CallPicture& picture, int side);

} // namespace umatscope
