#pragma once

#include "engine/base/SealedFormat.h"
#include "engine/image/Image.h"
#include "engine/watch/live/CallView.h"
#include "engine/watch/snapshot/Snapshot.h"

namespace umatscope {

inline constexpr SealedFormat snapshotFormat{"UMSSNAP\n", ".umssnapshot", 1,
                                             "it is not a snapshot of a watched program"};

/// Throws Error, naming the file and the cause.
Snapshot readSnapshot(const Path& path);

/// The same for a file's bytes, with the cause alone.
Snapshot decodeSnapshot(std::string_view bytes);

/// For so many bytes of samples. Throws Error if the picture's fields disagree with those.
Shape shapeOf(const CallPicture& picture, std::uint64_t bytes);
/// A copy of its pixels. Throws Error in the same way.
CallImage imageOf(const CallPicture& picture);

} // namespace umatscope
