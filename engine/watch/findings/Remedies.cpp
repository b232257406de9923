#include "engine/watch/findings/Remedies.h"

#include <algorithm>

namespace umatscope {

Advice adviceOnFallback(const Line& line) {
    constexpr std::array drawing{"rectangle", "circle",   "line",         "ellipse",      "putText",
                                 "polylines", "fillPoly", "drawContours", "drawKeypoints"};
    const std::string_view function = line.shortName();
    if (function == "threshold")
        return {"THRESH_OTSU and THRESH_TRIANGLE have no kernel.", "Find the value once, and pass it as the thresh."};
    if (function == "medianBlur")
        return {"Only the sizes 3 and 5 have a kernel.", "Use the size 5, twice if need be."};
    if (function == "adaptiveThreshold")
        return {"It has no kernel.",
                "Take the local mean with boxFilter, subtract the offset, and compare the image with that."};
    if (std::ranges::count(drawing, function) > 0)
        return {"No drawing function has a kernel.", "Draw last, on the Mat that you download to show or to save."};
    return {{}, "Bring the image down once, after the frame's last kernel, and call it on that Mat."};
}

std::string remedyForMapping(const Line& line) {
    return line.shortName() == "GaussianBlur" ? "sepFilter2D with getGaussianKernel does the same without that."
                                              : "Where the image is a Mat anyway, call it on the Mat.";
}

} // namespace umatscope
