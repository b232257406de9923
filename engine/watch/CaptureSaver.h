#pragma once

#include "engine/watch/WatchFolder.h"

#include <functional>
#include <map>

namespace umatscope {

/// Turns what the layer leaves of the launches that were asked for into the user's files.
class CaptureSaver {
public:
    /// Throws if one of the files cannot be written.
    CaptureSaver(const WatchFolder& folder, const WatchOrder& order);

    /// What the program needs in its environment.
    std::map<std::string, std::optional<std::string>> environment() const;

    /// Saves those that have come, and tells whether it has. `state` gets their names, or why there are none.
    bool saveArrived(WatchState& state);
    /// Explains those that never came. `kernels` are the ones that were launched.
    void giveUp(WatchState& state, const std::vector<std::string>& kernels);

private:
    Path pathFor(std::string_view prefix, std::size_t place) const;

    const WatchFolder& m_folder;
    /// By their place in the order.
    std::map<std::size_t, CaptureOrder> m_awaited;
};

} // namespace umatscope
