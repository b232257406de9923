#include "engine/tuning/Variants.h"

#include "engine/chain/Engine.h"
#include "engine/ops/threshold/DeviceThreshold.h"
#include "engine/ops/threshold/OpenCvChoice.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "kernels/Sources.h"
#include <set>

namespace umatscope {
namespace {

Needs needsOf(const Request& request) {
    return Needs::of(request.chain.steps(), request.source.image.shape());
}

LaunchConfig launchOf(const Engine& engine, const DeviceInfo& device, const Request& request) {
    return launchChoiceOf(engine.evaluator.selectorValues(request.chain, request.source.stepInput(device)).first)
        .over(defaultLaunch(device, request.source.image.depth()));
}

} // namespace

std::vector<Variant> allVariants(const Variant& current) {
    std::vector<Variant> variants;
    std::set<int> strides(strideStops.begin(), strideStops.end());
    strides.insert(current.stride);
    for (const int stride : strides) {
        for (const ThresholdType type : allThresholdTypes)
            variants.push_back({type, stride});
    }
    std::ranges::stable_sort(variants, {}, [&](const Variant& variant) {
        return variant.stride == current.stride ? 0 : variant.type == current.type ? 1 : 2;
    });
    return variants;
}

std::vector<Variant> cachedVariants(Engine& engine, const Request& request, std::vector<Variant> variants) {
    std::vector<std::string> notices;
    const DeviceInfo& device = engine.devices.choose(request.device, needsOf(request), notices).info();
    LaunchConfig launch = launchOf(engine, device, request);
    if (request.launchesAsOpenCv())
        launch = openCvChoice(device, request.source.image.shape()).over(launch);
    std::erase_if(variants, [&](const Variant& variant) {
        launch.stride = variant.stride;
        return !engine.cache.holds(device, {"threshold", kernels::threshold},
                                   thresholdOptions(device, request.source.image.depth(), variant.type, launch));
    });
    return variants;
}

void buildVariant(Engine& engine, const Request& request, const Variant& variant) {
    const Device& device = engine.devices.require(request.device, needsOf(request)).device();
    const Recording background(engine.recorder, Purpose::Background);
    UMat pixel(device);
    pixel.upload(request.source.image.view({0, 0, 1, 1}));
    threshold(engine.cache, pixel, pixel, {variant.type},
              LaunchChoice{.stride = variant.stride}.over(launchOf(engine, device.info(), request)));
}

} // namespace umatscope
