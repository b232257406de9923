#pragma once

#include "engine/base/SealedFormat.h"
#include "engine/image/Image.h"
#include "engine/watch/snapshot/Snapshot.h"

namespace umatscope {

inline constexpr SealedFormat snapshotFormat{"UMSSNAP\n", ".umssnapshot", 1,
                                             "it is not a snapshot of a watched program"};

/// Throws Error, naming the file and the cause.
Snapshot readSnapshot(const Path& path);

/// The same for a file's bytes, with the cause alone.
Snapshot decodeSnapshot(std::string_view bytes);

/// A copy of its pixels, with blue and red where our images have them. Throws Error if the fields disagree.
Image imageOf(const CallPicture& picture);

} // namespace umatscope
