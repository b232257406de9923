#include "gui/program/Remarks.h"

#include "engine/platform/System.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

QStringList causesOfSilence(const Profile& profile, std::optional<bool> hasLoadedLayer) {
    const QString needsGpu = QString("OpenCV takes only a GPU unless OPENCV_OPENCL_DEVICE names another device. For a "
                                     "CPU, put \"%1\" before the command.")
                                 .arg(thisSystem.shell == Shell::PowerShell ? "$env:OPENCV_OPENCL_DEVICE=':CPU:0';"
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

QStringList remarksOn(const Summary& summary, std::optional<bool> hasLoadedLayer) {
    QStringList remarks = summary.events() == 0 ? causesOfSilence(summary.profile(), hasLoadedLayer) : QStringList();
    if (summary.lostCalls() > 0)
        remarks
            << QString(
                   "The record lacks %1, which came faster than they could be written. The program was not held up.")
                   .arg(countText(summary.lostCalls(), "call"));
    if (summary.profile().callCount() > Profile::mostKeptCalls)
        remarks << QString("Frames are found among the first %1 calls, so a cost for a frame comes out too high.")
                       .arg(Profile::mostKeptCalls);
    return remarks;
}

} // namespace umatscope
