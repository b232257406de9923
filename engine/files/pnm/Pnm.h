#pragma once

#include "engine/files/Decoded.h"
#include "engine/files/Input.h"

#include "engine/files/SavedPage.h"
#include <ostream>

namespace umatscope {

/// Reads PBM, PGM and PPM, plain or raw. Samples keep their values, whatever the file's maximum.
Decoded readPnm(Input& input);

/// Writes raw PBM for one bit, PGM for one channel and PPM for three. The depth must be u8 or u16.
void writePnm(const SavedPage& page, std::ostream& output);

} // namespace umatscope
