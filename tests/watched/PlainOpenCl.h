#pragma once

#include <string>

/// Uses OpenCL without OpenCV. `steps` has a letter for each: launch kernel a or b, r for a round trip between them,
/// n for the next frame, f for a launch that fails, p to print what it knows of profiling, m for many launches,
/// i for one with an image, and h for b on a huge buffer.
void runPlainOpenCl(const std::string& steps);
