#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

namespace umatscope {

/// What a container knows about a bare code stream in it.
struct Jpeg2000Hints {
    bool isYcc = false;
    bool usesAllCores = true;
};

/// Reads a JP2 file or a bare code stream.
Decoded readJpeg2000(Input& input, const Jpeg2000Hints& hints = {});

} // namespace umatscope
