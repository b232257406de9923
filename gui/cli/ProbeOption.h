#pragma once

#include "engine/userkernel/probing/ProbeOrder.h"
#include "gui/cli/SharedOptions.h"

namespace umatscope {

/// --probe, which makes "run" and "replay" give an expression's values in place of the result.
struct ProbeOption {
    std::optional<ProbeOrder> order;

    Option option();
    /// `output` may be empty.
    ExitStatus run(const RecipeOptions& shared, const Path& input, const Path& output, bool printsJson) const;
};

} // namespace umatscope
