#include "engine/ops/frame/Scene.h"

namespace umatscope {
namespace {

std::uint32_t selectionTint(double level) {
    const auto part = [level](int full) { return static_cast<std::uint32_t>(std::lround(full * level)); };
    return 0xff000000 | part(0x4a) << 16U | part(0xa0) << 8U | part(0xff);
}

Layer layerFor(ViewMode mode, const Appearance& appearance) {
    if (mode == ViewMode::Original)
        return {Picture::Original, appearance.sourceRange};
    if (appearance.stepRange)
        return {Picture::Step, *appearance.stepRange};
    if (mode == ViewMode::Tint)
        return {appearance.keepsSamples ? Picture::Result : Picture::Source,
                appearance.keepsSamples ? appearance.resultRange : appearance.sourceRange,
                selectionTint(appearance.tintLevel),
                appearance.selectsChanged ? std::optional(Picture::Prepared) : std::nullopt};
    if (mode == ViewMode::Difference && appearance.hasReference)
        return {.range = appearance.resultRange, .against = Picture::Reference, .differences = appearance.differences};
    if (mode >= ViewMode::Objects && appearance.hasObjects)
        return {mode == ViewMode::Objects ? Picture::Objects : Picture::Outlines, limits(Depth::U8)};

    return {Picture::Result, appearance.resultRange};
}

} // namespace

Scene sceneFor(const View& view, const Appearance& appearance) {
    const Rect& covered = view.geometry.covered;
    const int right = covered.x + covered.width;
    const int wanted = view.mode == ViewMode::SideBySide ? static_cast<int>(view.divider * view.geometry.width) : 0;
    const int divider = std::clamp(wanted, covered.x, right);
    Scene scene{{layerFor(ViewMode::Original, appearance), {covered.x, covered.y, divider - covered.x, covered.height}},
                {layerFor(view.mode, appearance), {divider, covered.y, right - divider, covered.height}}};
    std::erase_if(scene, [](const Side& side) { return side.area.width == 0; });
    for (Side& side : scene) {
        side.layer.showsNoData = appearance.hasNoData;
        if (view.contrast && side.layer.range == appearance.sourceRange)
            side.layer.range = *view.contrast;
    }
    return scene;
}

std::vector<Picture> picturesOf(const Scene& scene) {
    std::vector<Picture> pictures;
    for (const auto& [layer, area] : scene) {
        pictures.push_back(layer.picture);
        if (layer.tint != 0)
            pictures.push_back(Picture::Result);
        if (layer.against)
            pictures.push_back(*layer.against);
        if (layer.showsNoData)
            pictures.push_back(Picture::NoDataMask);
    }
    return pictures;
}

} // namespace umatscope
