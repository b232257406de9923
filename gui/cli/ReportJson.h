#pragma once

#include "engine/chain/Report.h"
#include "engine/own/OwnRun.h"
#include "gui/cli/ChainJson.h"

#include <QJsonArray>
#include <QJsonObject>

namespace umatscope {

/// docs/command-line.md lists the keys. Released keys never change.
QJsonObject toJson(const Report& report);
QJsonObject toJson(const OwnRun& own);
QJsonObject toJson(const DeviceInfo& device);
QJsonObject toJson(const Lookup& lookup);

} // namespace umatscope
