#pragma once

#include "engine/cache/ProgramInfo.h"

#include <QDateTime>
#include <QStringList>

namespace umatscope {

// A cached program in words, for the Cache sheet and for `umatscope cache list`.

/// The last two are the hits and where it is held.
QStringList programHeadings();
QStringList programCells(const ProgramInfo& info);

/// Each program's options for a narrow column: those in which a kernel's programs differ come first.
QStringList tellingOptions(const std::vector<ProgramInfo>& programs);

QDateTime lastUseOf(const ProgramInfo& info);

/// The binary itself where it is text, as NVIDIA's PTX is, and otherwise its size.
QString binaryText(const std::string& binary);

} // namespace umatscope
