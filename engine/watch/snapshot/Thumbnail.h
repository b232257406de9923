#pragma once

#include "engine/watch/snapshot/SnapshotFile.h"

namespace umatscope {

/// A call's whole picture, drawn as a frame whose longer side has `side` pixels.
Image thumbnailFrame(const CallPicture& picture, int side);

} // namespace umatscope
