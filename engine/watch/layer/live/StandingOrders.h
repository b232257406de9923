#pragma once

#include "engine/watch/live/Orders.h"

#include <memory>

namespace umatscope {

/// Null in a watch that gives no orders.
OrderBoard* orderBoard();
/// The latest orders, or null if there is no board. Do not call it while the objects are locked.
std::shared_ptr<const Orders> standingOrders();

/// Leaves a file for the summary, once for each numbered setting and ending. See matchesFolder.
void noteMatch(std::uint32_t setting, std::string_view ending = {}, std::string_view text = {});

} // namespace umatscope
