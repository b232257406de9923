#include "engine/watch/InPlace.h"

#include <algorithm>

namespace umatscope {

bool overwritesItsSource(const LaunchBegun& launch) {
    constexpr std::array readingAround{"warp",       "remap",     "resize",    "morph",        "medianFilter",
                                       "filter2D",   "boxFilter", "bilateral", "gaussianBlur", "laplacian",
                                       "sep_filter", "pyrDown",   "pyrUp",     "linearPolar",  "logPolar"};
    const std::vector<PassedArgument>& arguments = launch.arguments;
    if (arguments.empty() || arguments[0].kind != PassedArgument::Kind::Buffer)
        return false;
    // An image's buffer is followed by its step and its offset. Two parts of one buffer may well lie apart.
    for (std::size_t index = 3; index + 2 < arguments.size(); ++index) {
        if (arguments[index].kind == PassedArgument::Kind::Buffer && arguments[index].buffer == arguments[0].buffer &&
            arguments[index + 2].bytes == arguments[2].bytes)
            return std::ranges::any_of(readingAround,
                                       [&](const char* start) { return launch.kernel.starts_with(start); });
    }
    return false;
}

} // namespace umatscope
