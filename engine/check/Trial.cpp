#include "engine/check/Trial.h"

#include "engine/ops/frame/HostFrame.h"
#include "engine/userkernel/UserKernelOperation.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

std::string refusalOnHost(Engine& engine, const Request& request) {
    try {
        engine.evaluator.evaluate({request.source, withBuiltIn(request.chain), "host"});
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

int largestDifference(const Image& first, const Image& second) {
    int largest = 0;
    for (int y = 0; y < first.height(); ++y) {
        for (std::size_t x = 0; x < first.shape().rowSamples(); ++x)
            largest = std::max(largest, std::abs(first.row<std::uint8_t>(y)[x] - second.row<std::uint8_t>(y)[x]));
    }
    return largest;
}

} // namespace

bool hasDeclined(const Error& error) {
    return error.details().needsOtherDevice && error.details().status.empty();
}

Verdict tryChain(Engine& engine, Request request) {
    request.keepsAll = true;
    try {
        Evaluation evaluation = engine.evaluator.evaluate(request);
        if (evaluation.report().device.kind == DeviceKind::Host)
            return {.wasCompared = false};
        const std::size_t wrong = evaluation.verify();
        return {wrong == 0 ? "" : fmt::format("{} pixels differ from the host version", wrong)};
    } catch (const Error& error) {
        if (hasDeclined(error) || error.what() == refusalOnHost(engine, request))
            return {.wasCompared = false};
        return {error.what()};
    }
}

Verdict tryFrame(Evaluation& run, const View& view) {
    if (!run.isShownByDevice())
        return {.wasCompared = false};
    const Frame frame = run.frame(view);
    const FrameGeometry& geometry = view.geometry;
    const Image expected = hostFrame(frame.scene, geometry, run.picturesOnHost(view.mode));
    const int levels = largestDifference(frame.pixels.view(geometry.covered), expected.view(geometry.covered));
    const int allowed = run.report().shape.depth == Depth::U8 ? 0 : 1;
    return {levels <= allowed ? "" : fmt::format("the frame is up to {} levels off", levels)};
}

} // namespace umatscope
