#include "engine/watch/findings/Remarks.h"

#include "engine/base/Text.h"
#include "engine/platform/System.h"
#include <fmt/format.h>

namespace umatscope {
namespace {

std::vector<std::string> causesOfSilence(const Profile& profile, std::optional<bool> hasLoadedLayer) {
    const std::string needsGpu =
        fmt::format("OpenCV takes only a GPU unless OPENCV_OPENCL_DEVICE names another device. For a "
                    "CPU, put \"{}\" before the command.",
                    thisSystem.shell == Shell::PowerShell ? "$env:OPENCV_OPENCL_DEVICE=':CPU:0';"
                                                          : "env OPENCV_OPENCL_DEVICE=:CPU:0");
    if (profile.whyOpenClIsUnused() == "not-built-in")
        return {"The program made no OpenCL call, since its OpenCV was built without OpenCL.",
                "The opencv-python wheel has it, and so has Debian's package."};
    if (!profile.whyOpenClIsUnused().empty())
        return {"The program made no OpenCL call, since OpenCV has no device or was told to use none.", needsGpu};
    if (profile.hasScriptCalls() && !profile.hasSeenUMat())
        return {"The program made no OpenCL call, since OpenCV was given no UMat.",
                "Pass cv2.UMat(image) in place of an array."};
    if (!hasLoadedLayer || profile.hasScriptCalls())
        return {"The record holds no OpenCL call that builds, launches or transfers.",
                "OpenCV uses OpenCL only for a UMat. " + needsGpu};
    if (*hasLoadedLayer)
        return {"UMatScope's layer was loaded, and the program made no OpenCL call that builds, launches or transfers.",
                "It has looked for a device, and probably found none that it wanted. " + needsGpu};
    return {
        "UMatScope's layer was never loaded, so it cannot tell whether the program used OpenCL.",
        "If the program does use OpenCL, then its loader has no layers (ocl-icd has them from 2.3), or it runs in a "
        "container or with a cleared environment.",
        "OpenCV loads OpenCL only if it was built with it and is given a UMat, and not if OPENCV_OPENCL_DEVICE or "
        "OPENCV_OPENCL_RUNTIME is \"disabled\"."};
}

} // namespace

std::vector<std::string> remarksOn(const Summary& summary, std::optional<bool> hasLoadedLayer) {
    std::vector<std::string> remarks =
        summary.events() == 0 ? causesOfSilence(summary.profile(), hasLoadedLayer) : std::vector<std::string>();
    if (summary.lostCalls() > 0)
        remarks.push_back("The record lacks " + counted(summary.lostCalls(), "call") +
                          ", which came faster than they could be written. The program was not held up.");
    if (summary.profile().callCount() > Profile::mostKeptCalls)
        remarks.push_back(
            fmt::format("Frames are found among the first {} calls, so a cost for a frame comes out too high.",
                        Profile::mostKeptCalls));
    return remarks;
}

} // namespace umatscope
