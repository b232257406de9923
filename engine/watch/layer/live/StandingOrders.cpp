#include "engine/watch/layer/live/StandingOrders.h"

#include "engine/platform/Guest.h"
#include "engine/platform/SharedFile.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/Reporter.h"

namespace umatscope {

OrderBoard* orderBoard() {
    // Never unmapped, since programs launch from their static destructors.
    static const auto* const memory = [] {
        const std::string path = environmentText(ordersVariable).value_or("");
        return new std::shared_ptr(path.empty() ? nullptr : mapSharedFile(path, sizeof(OrderBoard)));
    }();
    return static_cast<OrderBoard*>(memory->get());
}

std::shared_ptr<const Orders> standingOrders() {
    const OrderBoard* board = orderBoard();
    if (board == nullptr)
        return nullptr;
    const LockedObjects objects;
    for (std::uint64_t version = board->version(); version != objects->ordersVersion; version = board->version()) {
        objects->ordersVersion = version;
        if (std::optional<Orders> orders = board->read(version))
            objects->orders = std::make_shared<const Orders>(std::move(*orders));
    }
    return objects->orders;
}

void noteMatch(std::uint32_t setting, std::string_view ending, std::string_view text) {
    const std::string name = std::to_string(setting).append(ending);
    if (setting == 0 || !LockedObjects()->notedMatches.insert(name).second)
        return;
    const std::string path = spoolFolder() + std::string(matchesFolder) + name;
    if (claimFile(path + "-claim"))
        fillClaim(path + "-claim", path, {text});
}

} // namespace umatscope
