#include "engine/watch/InPlace.h"

#include <algorithm>
#include <cstring>

namespace umatscope {

namespace {

/// A flip swaps pairs of pixels, which is safe in place. But a flip of both axes with an odd count of rows has two
/// work-items for each pair of the middle row.
bool swapsTwice(const LaunchBegun& launch) {
    constexpr std::size_t rowsArgument = 6;
    int rows = 0;
    if (launch.kernel != "arithm_flip_rows_cols" || launch.arguments.size() <= rowsArgument ||
        launch.arguments[rowsArgument].bytes.size() != sizeof(rows))
        return false;
    std::memcpy(&rows, launch.arguments[rowsArgument].bytes.data(), sizeof(rows));
    return rows % 2 == 1;
}

} // namespace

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
            return swapsTwice(launch) || std::ranges::any_of(readingAround, [&](const char* start) {
                       return launch.kernel.starts_with(start);
                   });
    }
    return false;
}

} // namespace umatscope
