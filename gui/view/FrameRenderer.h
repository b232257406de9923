#pragma once

#include "gui/view/Scene.h"
#include "gui/view/Viewport.h"

#include <QImage>

#include <stop_token>

namespace umatscope {

// Both draw the viewport's covered area into `frame`, an RGB32 image of the frame's size, and leave the rest alone.

/// Takes the one image pixel under each frame pixel, so its cost follows the frame and not the image.
void renderNearest(const Scene& scene, const Viewport& viewport, QImage& frame);

/// Averages all image pixels under each frame pixel, so that thin lines survive. For scales below 1.
/// It reads every visible pixel, and gives up within a row when it is asked to stop.
void renderAveraged(const Scene& scene, const Viewport& viewport, QImage& frame, const std::stop_token& stop = {});

} // namespace umatscope
