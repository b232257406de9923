#pragma once

#include "engine/batch/BatchListener.h"
#include "engine/batch/BatchOrder.h"
#include "engine/chain/Storage.h"

namespace umatscope {

struct BatchTotals {
    /// The images that are done and saved, and those that have failed.
    std::size_t done = 0;
    std::size_t failed = 0;
    /// Those of all pages. Nothing unless the chain measures.
    std::optional<std::size_t> objects;
    bool areTablesSaved = true;
};

/// Runs the order's chain on each image, on one Engine. A failure of one image is told and does not end the batch.
/// Throws Error, before anything is written, if the order is unsound.
BatchTotals runBatch(const BatchOrder& order, const Storage& storage, BatchListener& listener);

} // namespace umatscope
