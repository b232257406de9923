#pragma once

#include "engine/ops/Operation.h"

#include <span>

namespace umatscope {

/// Every operation. Options, controls, exports and tests all follow this table.
std::span<const Operation> operations();

/// Null if there is none of that name.
const Operation* findOperation(std::string_view name, std::optional<Stage> stage = {});

/// The parameters of the Choose, Select and Measure operations, which share one set of names. Each stands once, as the
/// first operation has it, in an order that agrees with every operation's own.
const std::vector<const Parameter*>& selectionParameters();

/// Throws if there is none of that name.
const Parameter& selectionParameter(std::string_view name);

} // namespace umatscope
