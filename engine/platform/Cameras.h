#pragma once

#include <string>
#include <vector>

namespace umatscope {

struct CameraInfo {
    /// As in "camera:0".
    int number = 0;
    std::string name;
};

/// A form in which a camera can send its frames.
struct CameraMode {
    /// The four characters of its format, such as "MJPG".
    std::string fourcc;
    int width = 0;
    int height = 0;
    /// The most frames a second.
    double rate = 0;
};

struct CameraModes {
    /// What the camera is set to, without its rate.
    CameraMode current;
    std::vector<CameraMode> offered;
};

/// It has no modes if the camera cannot be asked.
CameraModes modesOfCamera(int number);

/// FFmpeg's name for the system's way to cameras.
extern const char* const cameraDriver;

/// What that driver calls a camera. It can be empty if there is none of that number.
std::string cameraAddress(int number);
/// Those that give pictures, by their numbers.
std::vector<CameraInfo> listCameras();

} // namespace umatscope
