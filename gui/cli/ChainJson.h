#pragma once

#include "engine/chain/Chain.h"

#include <QJsonArray>
#include <QJsonObject>

namespace umatscope {

/// Null if it is not set. An infinity is a string, and a source file its path.
QJsonValue toJson(const Value& value);

/// Its `name`, its `stage` and its `parameters`.
QJsonObject toJson(const Step& step);

/// For a list of such steps, each of which may also have `on`, and its kernel's text as `source`. Throws Error for an
/// unknown name or a wrong value.
Chain chainFromJson(const QJsonArray& steps);

} // namespace umatscope
