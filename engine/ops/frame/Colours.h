#pragma once

#include "engine/ops/frame/Scene.h"

namespace umatscope {

/// 0xffRRGGBB.
using Colour = std::uint32_t;

/// Writes the colours that a layer gives to some columns of row `y`.
void layerColours(const Layer& layer, const PerPicture<Image>& pictures, int y, std::span<const int> columns,
                  Colour* out);

} // namespace umatscope
