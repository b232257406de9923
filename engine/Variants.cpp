#include "engine/Variants.h"

#include "engine/DevicePool.h"
#include "engine/Pipeline.h"
#include "engine/ops/Threshold.h"
#include "kernels/Sources.h"

namespace umatscope {
namespace {

LaunchConfig launchOf(Pipeline& pipeline, const DeviceInfo& device, const Request& request, const Variant& variant) {
    return LaunchChoice{.stride = variant.stride}.over(pipeline.launchFor(device, request).first);
}

} // namespace

std::vector<Variant> allVariants(const Variant& current) {
    std::vector<Variant> variants;
    for (int stride = 1; stride <= maxStride; ++stride) {
        for (const ThresholdType type : allThresholdTypes)
            variants.push_back({type, stride});
    }
    std::ranges::stable_sort(variants, {}, [&](const Variant& variant) {
        return variant.stride == current.stride ? 0 : variant.type == current.type ? 1 : 2;
    });
    return variants;
}

std::vector<Variant> cachedVariants(Pipeline& pipeline, const Request& request, std::vector<Variant> variants) {
    std::vector<std::string> notices;
    const Depth depth = request.image.depth();
    const Workspace* workspace = pipeline.pool().select(request.device, depth, notices);
    if (workspace == nullptr)
        return {};
    const Device& device = workspace->device();
    LaunchConfig launch = launchOf(pipeline, device.info(), request, {});
    std::erase_if(variants, [&](const Variant& variant) {
        launch.stride = variant.stride;
        return !pipeline.cache().holds(device, {"threshold", kernels::threshold},
                                       thresholdOptions(device.info(), depth, variant.type, launch));
    });
    return variants;
}

void buildVariant(Pipeline& pipeline, const Request& request, const Variant& variant) {
    const Device& device = pipeline.pool().require(request.device, request.image.depth()).device();
    UMat pixel(device);
    pixel.upload(request.image.view({0, 0, 1, 1}));
    threshold(pipeline.cache(), pixel, pixel, {variant.type}, launchOf(pipeline, device.info(), request, variant),
              Purpose::Background);
    pipeline.cache().storeCompiled();
}

} // namespace umatscope
