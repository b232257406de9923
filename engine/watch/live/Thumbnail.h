#pragma once

#include "engine/chain/Source.h"

namespace umatscope {

/// A call's whole picture, drawn as a frame whose longer side has `side` pixels.
Image thumbnailFrame(const Source& source, int side);

} // namespace umatscope
