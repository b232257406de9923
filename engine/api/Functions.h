#pragma once

#include "engine/api/CallerImage.h"

/// OpenCV's functions, with the arguments that umatscope.h describes. Each gives false where OpenCV should do the call:
/// for wrong arguments, for those where our result could differ, and where we would be slower.
namespace umatscope::likecv {

// OpenCV's numbers.
inline constexpr int borderConstant = 0;
inline constexpr int borderReplicate = 1;
inline constexpr int borderReflect101 = 4;
inline constexpr int borderIsolated = 16;

bool threshold(const CallerImage& src, const UMatScopeImage* dst, double maxval, int type, double& thresh);
bool adaptiveThreshold(const CallerImage& src, const UMatScopeImage* dst, double maxval, int method, int type,
                       int blockSize, double offset);

bool gaussianBlur(const CallerImage& src, const UMatScopeImage* dst, int width, int height, double sigmaX,
                  double sigmaY, int border);
bool medianBlur(const CallerImage& src, const UMatScopeImage* dst, int size);
bool morphology(const CallerImage& src, const UMatScopeImage* dst, int operation, const UMatScopeImage* element,
                int anchorX, int anchorY, int iterations, int border);

struct Components {
    int count = 0;
    bool wantsStats = false;
    std::vector<std::int32_t> stats;
    std::vector<double> centroids;
};

bool connectedComponents(const CallerImage& src, const UMatScopeImage* dst, int connectivity, Components& found);
bool distanceTransform(const CallerImage& src, const UMatScopeImage* dst, int distanceType, int maskSize);

} // namespace umatscope::likecv
