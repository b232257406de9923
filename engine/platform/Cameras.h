#pragma once

#include <string>
#include <vector>

namespace umatscope {

struct CameraInfo {
    /// As in "camera:0".
    int number = 0;
    std::string name;
};

/// FFmpeg's name for the system's way to cameras.
extern const char* const cameraDriver;

/// What that driver calls a camera. It can be empty if there is none of that number.
std::string cameraAddress(int number);
/// Those that give pictures, by their numbers.
std::vector<CameraInfo> listCameras();

} // namespace umatscope
