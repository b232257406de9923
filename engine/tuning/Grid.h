#pragma once

#include "engine/ops/Operation.h"
#include "engine/ops/threshold/LaunchConfig.h"

namespace umatscope {

/// One setting that a sweep varies.
struct TuningAxis {
    /// A parameter of the step, or a define of a user's kernel.
    std::string name;
    std::string title;
    /// One that is not set leaves the choice to the driver.
    std::vector<Value> values;
    bool isDefine = false;
};

/// The values that a sweep combines. A point of it is a Values with the axes' names.
struct Grid {
    std::vector<TuningAxis> axes;
    /// The one that matters most. A quick search starts with it, and gives each of its good values a chance.
    std::size_t mainAxis = 0;

    /// Stride, vector width and local size. A part that `pinned` sets has only that value.
    static Grid ofThreshold(const DeviceInfo& device, const LaunchChoice& pinned = {});
    /// The defines that a user's kernel declares for tuning. One that the step's values set has only that value.
    static Grid ofDefines(const Values& step);
    void addLocalSizes(std::uint64_t dimensions, std::size_t groupLimit, const Value& standard);

    double size() const;
    /// Puts a point into a step's values.
    void apply(const Values& point, Values& step) const;
    /// The point that a step's values stand at, as far as they are set.
    Values pointOf(const Values& step) const;
    /// Takes them out again.
    void clear(Values& step) const { apply({}, step); }
};

} // namespace umatscope
