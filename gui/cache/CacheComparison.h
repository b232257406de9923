#pragma once

#include "engine/base/Json.h"
#include "engine/recipe/Recipe.h"

#include <QList>
#include <QString>

#include <functional>

namespace umatscope {

struct CacheLevel {
    /// "cold", "driver", "disk" or "memory".
    QString name;
    QString meaning;
    /// Look-up, first launch and download.
    double ms = 0;
    double buildMs = 0;
};

struct CacheComparison {
    Json device = Json::object();
    QList<CacheLevel> levels;
};

/// They move the caches of PoCL, NVIDIA, Intel and Mesa, if they are set before the driver starts.
inline constexpr std::array driverCacheVariables{"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR",
                                                 "MESA_SHADER_CACHE_DIR"};

/// Times a first result on the bundled sample at each level, with the recipe's device, type and launch settings.
/// A driver reads its cache folder's name only at start-up, so each level gets a process of its own, with both
/// caches in a temporary folder. That also leaves the user's caches alone. It blocks, and throws Error.
CacheComparison compareCacheLevels(const Recipe& recipe, const std::function<bool()>& isStopped = {});

} // namespace umatscope
