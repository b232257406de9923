#pragma once

#include "tests/support/WindowDriver.h"

namespace umatscope::test {

inline constexpr QSize fullHd{1920, 1080};

/// A GPU also gets 32768².
std::vector<Shape> withGigapixel(const Rig& rig, std::vector<Shape> shapes);

/// Milliseconds from `action` until the view has painted a new frame. It returns once the panels are painted too.
double timeToFrame(WindowDriver& ui, const std::function<void()>& action);

/// Checking a picture takes memory of its own.
enum class Verify : bool { No, Yes };

/// Moves the thresh slider by key, one step for each frame, and returns each step's time to its frame.
/// Throws if the last picture is wrong.
std::vector<double> dragThresh(WindowDriver& ui, int steps, Verify verify = Verify::Yes);

} // namespace umatscope::test
