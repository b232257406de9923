#pragma once

#include "engine/base/Files.h"

#include <QStringList>

namespace umatscope {

/// Starts umatscope again as the other process of a watch, detached from us and from our terminal. Returns its number.
qint64 startPartner(const QStringList& arguments, const Path& watchFolder, const Path& workingFolder);

} // namespace umatscope
