#pragma once

#include <QString>

namespace umatscope {

/// Text as a quoted cell that no spreadsheet takes for a formula.
QString textCell(QString text);

} // namespace umatscope
