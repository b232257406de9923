#pragma once

#include "engine/watch/WatchFolder.h"
#include "engine/watch/profile/Profile.h"

namespace umatscope {

/// Picks the wanted frame's pictures from those that the layer has left, and saves them with the record, which lies in
/// the folder. `originMs` is the moment from which the record counts. `state` gets the file's name, or why there is
/// none.
void saveSnapshot(const WatchFolder& folder, const Profile& profile, double originMs, WatchState& state);

} // namespace umatscope
