#pragma once

#include "engine/files/Footage.h"
#include "engine/platform/Cameras.h"
#include "engine/platform/Files.h"

namespace umatscope {

/// `bytes` must outlive the result. Throws Error with the cause alone.
std::unique_ptr<Footage> openVideo(std::streambuf& bytes, const std::stop_token& stop);

/// The name of the video that the application generates.
inline constexpr const char* movingSample = ":/samples/moving";

/// The N of "camera:N". Nothing for any other name.
std::optional<int> cameraNumberOf(const Path& name);
/// The system's, or the generated one in place of camera 0.
std::vector<CameraInfo> availableCameras();
/// Throws Error with the cause alone.
std::unique_ptr<Footage> openCamera(int number);
/// The mode that the camera will be asked for, in words. It is empty if the camera lists none.
std::string wantedCameraMode(int number);
/// For one of FFmpeg's statuses, from opening the camera or from a frame after it `hasStarted`.
std::string cameraFailureText(int number, int status, bool hasStarted);

/// It can hold a graph of FFmpeg's filters, whose generated frames then stand in for camera 0.
inline constexpr const char* generatedCameraVariable = "UMATSCOPE_GENERATED_CAMERA";

} // namespace umatscope
