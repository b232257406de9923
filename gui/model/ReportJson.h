#pragma once

#include "engine/Report.h"

#include <QJsonArray>
#include <QJsonObject>

namespace umatscope {

/// docs/command-line.md lists the keys. Released keys never change.
QJsonObject toJson(const Report& report);
QJsonObject toJson(const DeviceInfo& device);
QJsonObject toJson(const Lookup& lookup);
QJsonArray toJson(const WorkSize& size);

} // namespace umatscope
