#pragma once

#include <string>

/// Uses OpenCL without OpenCV. `steps` has a letter for each: launch kernel a or b, r for a round trip between them,
/// n for the next frame, f for a launch that fails, p to print what it knows of profiling, and m for many launches.
void runPlainOpenCl(const std::string& steps);
