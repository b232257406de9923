#pragma once

#include "engine/base/Files.h"
#include "engine/files/Decoded.h"

namespace umatscope {

/// What a file holds that serves as a mask or as labels.
struct Labels {
    /// It is 0 in the background, and where the file has no data.
    Image values;
    /// Not 0 at the file's no-data, at NaN and at fully transparent pixels. It is empty if there are none.
    Image noDataMask;
};

/// A palette's colours only show its indices, unless a later index than 0 is black. Throws Error, naming the file, if
/// its coding may have altered the values.
Labels labelsIn(const Decoded& decoded, const Path& path);

} // namespace umatscope
