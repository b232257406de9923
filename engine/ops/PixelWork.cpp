#include "engine/ops/PixelWork.h"

#include "engine/ops/TypeNames.h"
#include "kernels/Sources.h"
#include <fmt/format.h>

namespace umatscope {

std::string sourceOf(std::initializer_list<std::string_view> parts) {
    std::string source(kernels::prelude);
    for (const std::string_view part : parts)
        source += part;
    return source;
}

BuildOptions sampleOptions(Depth depth) {
    BuildOptions options{"-D T1=" + openClType(depth)};
    if (isFloat(depth))
        options.emplace_back("-D FLOATS");
    if (depth == Depth::F64)
        options.emplace_back("-D DOUBLE_SUPPORT");
    return options;
}

KernelArg sampleArgument(Depth depth, double value) {
    return visitDepth(depth, [&]<class T>(T) { return KernelArg::Constant(saturate<T>(value)); });
}

std::string adviseOddSize(const Values& values, const StepInput& /*input*/) {
    const int size = values.whole("size");
    return size % 2 != 0 ? ""
                         : fmt::format("The even size {} has no middle pixel, so the result is shifted, as in OpenCV. "
                                       "Use {} or {}.",
                                       size, size - 1, size + 1);
}

Content differencesOf(const Values& /*values*/, Content input) {
    const auto spanOf = [&](const Range& range) {
        return Range{0, std::min(range.highest - range.lowest, limits(input.shape.depth).highest)};
    };
    input.range = spanOf(input.range);
    if (input.earlierRange)
        input.earlierRange = spanOf(*input.earlierRange);
    input.isDifference = true;
    return input;
}

std::uint64_t vectorsIn(const UMat& mat) {
    return mat.step() * mat.shape().height / (16 * sampleBytes(mat.shape().depth));
}

} // namespace umatscope
