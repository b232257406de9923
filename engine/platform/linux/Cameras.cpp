#include "engine/platform/Cameras.h"
#include "engine/platform/Handle.h"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>

namespace umatscope {

namespace {

Handle openNode(int number) {
    return Handle(open(cameraAddress(number).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

CameraMode modeOf(const Handle& node, __u32 format, __u32 width, __u32 height) {
    CameraMode mode{
        {reinterpret_cast<const char*>(&format), sizeof(format)}, static_cast<int>(width), static_cast<int>(height)};
    for (v4l2_frmivalenum each{.pixel_format = format, .width = width, .height = height};
         ioctl(node.get(), VIDIOC_ENUM_FRAMEINTERVALS, &each) == 0; ++each.index) {
        const v4l2_fract interval = each.type == V4L2_FRMIVAL_TYPE_DISCRETE ? each.discrete : each.stepwise.min;
        if (interval.numerator > 0)
            mode.rate = std::max(mode.rate, 1.0 * interval.denominator / interval.numerator);
    }
    return mode;
}

} // namespace

const char* const cameraDriver = "video4linux2";

std::string cameraAddress(int number) {
    return "/dev/video" + std::to_string(number);
}

CameraModes modesOfCamera(int number) {
    const Handle node = openNode(number);
    v4l2_format set{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    if (!node || ioctl(node.get(), VIDIOC_G_FMT, &set) != 0)
        return {};
    const v4l2_pix_format& current = set.fmt.pix;
    CameraModes modes{modeOf(node, current.pixelformat, current.width, current.height)};
    for (v4l2_fmtdesc format{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}; ioctl(node.get(), VIDIOC_ENUM_FMT, &format) == 0;
         ++format.index) {
        for (v4l2_frmsizeenum size{.pixel_format = format.pixelformat};
             ioctl(node.get(), VIDIOC_ENUM_FRAMESIZES, &size) == 0; ++size.index) {
            // Where any size can be had, the current one stays.
            const bool isListed = size.type == V4L2_FRMSIZE_TYPE_DISCRETE;
            modes.offered.push_back(modeOf(node, format.pixelformat, isListed ? size.discrete.width : current.width,
                                           isListed ? size.discrete.height : current.height));
        }
    }
    return modes;
}

std::vector<CameraInfo> listCameras() {
    constexpr int mostNodes = 256;
    std::vector<CameraInfo> cameras;
    for (int number = 0; number < mostNodes; ++number) {
        const Handle node = openNode(number);
        v4l2_capability abilities{};
        if (!node && errno == EACCES)
            cameras.push_back({number, "(you lack the permission to open " + cameraAddress(number) + ')'});
        // A webcam has a second node, which gives only its metadata.
        else if (node && ioctl(node.get(), VIDIOC_QUERYCAP, &abilities) == 0 &&
                 (abilities.device_caps & V4L2_CAP_VIDEO_CAPTURE) != 0)
            cameras.push_back({number, reinterpret_cast<const char*>(abilities.card)});
    }
    return cameras;
}

} // namespace umatscope
