#pragma once

#include "engine/base/Files.h"
#include "engine/capture/Capture.h"

namespace umatscope {

inline constexpr std::string_view captureSignature = "UMSCAPT\n";

/// Whether a file starts as a capture does, or has a capture's ending.
bool looksLikeCapture(const Path& path);

/// `body` is a Capture as a ByteWriter packs it.
void saveCapture(const Path& path, std::string_view body);

/// Throws Error, naming the file and the cause. Nothing in it is run.
Capture readCapture(const Path& path);

/// The same for a file's bytes, with the cause alone.
Capture decodeCapture(std::string_view bytes);

} // namespace umatscope
