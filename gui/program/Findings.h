#pragma once

#include "engine/watch/Summary.h"

#include <QStringList>

namespace umatscope {

/// What a watched program's author should know, in sentences, each only where the record shows it.
/// `hasLoadedLayer` is unknown for a record that is opened later.
QStringList findingsOf(const Summary& summary, std::optional<bool> hasLoadedLayer);

} // namespace umatscope
