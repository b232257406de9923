#pragma once

#include "engine/ops/frame/Scene.h"

#include <climits>
#include <stop_token>

namespace umatscope {

// The plain renderer: the reference for the kernel, and what draws wherever the pictures lie in host memory.
// Both draw the scene's areas into `frame`, which has the geometry's shape, and leave the rest alone.

/// Takes the one image pixel under each frame pixel, so its cost follows the frame and not the image.
void renderNearest(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Image>& pictures, Image& frame);

/// Averages the image pixels under each frame pixel, so that thin lines survive. For scales below 1.
/// It reads about `mostRows` rows for each of the frame's at most, and gives up within a row when it is asked to stop.
void renderAveraged(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Image>& pictures, Image& frame,
                    const std::stop_token& stop = {}, int mostRows = INT_MAX);

/// A new frame as the kernel draws it: averaged below a scale of 1, and of single pixels otherwise.
Image hostFrame(const Scene& scene, const FrameGeometry& geometry, const PerPicture<Image>& pictures,
                int mostRows = INT_MAX);

} // namespace umatscope
