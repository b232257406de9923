#pragma once

#include "engine/watch/profile/Profile.h"

namespace umatscope {

// What OpenCV's source says about a watched program's calls.

struct Explanation {
    std::string cause;
    /// Empty unless the source shows an edit that changes no pixel.
    std::string remedy;
};

/// Why a line's calls on a UMat ran on the CPU. The cause says so where it is unknown.
Explanation explainFallback(const Line& line, const Profile& profile);

/// The same for calls for which OpenCV used no OpenCL at all. The cause is empty where there is no device.
Explanation explainUnusedOpenCl(const Line& line, const Profile& profile);

/// Why a line's calls bring their input to the CPU although they launch a kernel. The cause can be empty.
Explanation explainMapping(const Line& line);

/// Such as "line 7", or the function's name where the line is unknown or lies in another file than `from`.
std::string placeSeenFrom(const Line& from, const Line& line);

} // namespace umatscope
