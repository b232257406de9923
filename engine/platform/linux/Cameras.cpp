#include "engine/platform/Cameras.h"
#include "engine/platform/Handle.h"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <cerrno>

namespace umatscope {

const char* const cameraDriver = "video4linux2";

std::string cameraAddress(int number) {
    return "/dev/video" + std::to_string(number);
}

std::vector<CameraInfo> listCameras() {
    constexpr int mostNodes = 256;
    std::vector<CameraInfo> cameras;
    for (int number = 0; number < mostNodes; ++number) {
        const Handle node(open(cameraAddress(number).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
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
