#pragma once

#include "engine/chain/Request.h"
#include "engine/ops/threshold/ThresholdParams.h"

namespace umatscope {

struct Engine;

/// One of the programs that the type and stride sliders can reach.
struct Variant {
    ThresholdType type = ThresholdType::Binary;
    int stride = 1;

    bool operator==(const Variant&) const = default;
};

/// All of them, those that are one slider move from `current` first.
std::vector<Variant> allVariants(const Variant& current);

/// Those of `variants` that would be a hit, with the request's device, depth and vector width.
std::vector<Variant> cachedVariants(Engine& engine, const Request& request, std::vector<Variant> variants);

/// Makes a variant a hit for later. It also launches it, since PoCL finishes compiling only then.
void buildVariant(Engine& engine, const Request& request, const Variant& variant);

} // namespace umatscope
