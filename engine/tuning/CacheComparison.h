#pragma once

#include "engine/base/Json.h"
#include "engine/recipe/Recipe.h"

#include <array>

namespace umatscope {

struct CacheLevel {
    /// "cold", "driver", "disk" or "memory".
    std::string name;
    std::string meaning;
    /// Look-up, first launch and download.
    double ms = 0;
    double buildMs = 0;
};

struct CacheComparison {
    /// Runs `umatscope` with these arguments and environment variables, and gives its rows of JSON. It throws Error.
    using RunProduct = std::function<std::vector<Json>(const std::vector<std::string>& arguments,
                                                       const std::map<std::string, std::string>& variables)>;

    /// Times a first result on `image` at each level, with the recipe's device, type and launch settings.
    /// A driver reads its cache folder's name only at start-up, so each level gets a process of its own, with both
    /// caches in a temporary folder. That also leaves the user's caches alone. It blocks, and throws Error.
    static CacheComparison measure(const Recipe& recipe, const std::string& image, const RunProduct& runProduct);

    Json device = Json::object();
    std::vector<CacheLevel> levels;
};

/// They move the caches of PoCL, NVIDIA, Intel and Mesa, if they are set before the driver starts.
inline constexpr std::array driverCacheVariables{"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR",
                                                 "MESA_SHADER_CACHE_DIR"};

} // namespace umatscope
