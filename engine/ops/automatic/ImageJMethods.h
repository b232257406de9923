#pragma once

#include "engine/ops/automatic/AutoThresh.h"

#include <optional>

namespace umatscope {

// The methods that give ImageJ's value on 8 bits. The table in AutoMethods.cpp says what each one looks for.

std::optional<int> imageJDefault(const Bins& bins);
std::optional<int> huang(const Bins& bins);
std::optional<int> intermodes(const Bins& bins);
std::optional<int> maxEntropy(const Bins& bins);
std::optional<int> minError(const Bins& bins);
std::optional<int> moments(const Bins& bins);
std::optional<int> percentile(const Bins& bins);
std::optional<int> renyiEntropy(const Bins& bins);
std::optional<int> shanbhag(const Bins& bins);

} // namespace umatscope
