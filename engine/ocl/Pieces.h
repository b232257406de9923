#pragma once

#include "engine/ocl/Kernel.h"

#include <functional>
#include <stop_token>

namespace umatscope {

/// A kernel's work, as steps that every work-item takes in order.
struct Steps {
    std::int64_t count = 1;
    /// At most how many rounds all of a work-item's loops make in one step.
    std::int64_t rounds = 1;
    /// Steps of another length that follow those, and how often the two kinds take turns.
    std::int64_t laterCount = 0;
    std::int64_t laterRounds = 0;
    std::int64_t turns = 1;

    std::int64_t total() const { return (count + laterCount) * turns; }
    std::int64_t roundsBefore(std::int64_t step) const;
};

/// Has `launch(first, end)` run the steps in launches of about 100 ms, since a GPU that drives a screen is reset after
/// a long one, and stops between two if asked to. On a device that ends long loops early they are shorter still.
/// Work that fits into one launch is only queued. `launch` returns what Kernel::run does.
void runInPieces(Kernel& kernel, const Steps& steps, const std::stop_token& stop,
                 const std::function<double(std::int64_t, std::int64_t)>& launch);

/// Runs `items` work-items of one dimension, whose arguments are set, in such launches. The kernel must go by its
/// global id, and check its bounds. `rounds` is the most that all of one work-item's loops make.
void runItems(Kernel& kernel, std::size_t items, std::int64_t rounds = 1, const std::stop_token& stop = {},
              std::size_t groupSize = 128);

} // namespace umatscope
