#pragma once

#include "gui/model/Recipe.h"

#include <QStringList>

namespace umatscope {

/// The options that decide which program runs, and where: type, launch settings and device.
QStringList programOptions(const Recipe& recipe);

/// A line for a POSIX shell that makes `umatscope run` save what the window shows. Every name is quoted.
QString commandText(Recipe recipe, const Document& document);

} // namespace umatscope
