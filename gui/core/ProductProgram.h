#pragma once

#include "engine/platform/System.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace umatscope {

/// The `umatscope` executable, for starting it again: the one beside this program, or else this program itself.
inline QString productProgram() {
    const QFileInfo beside(QCoreApplication::applicationDirPath() + "/umatscope" + thisSystem.programSuffix);
    return beside.isFile() && beside.isExecutable() ? beside.filePath() : QCoreApplication::applicationFilePath();
}

/// With this variable set, a check of the devices ends with the window that has started it.
inline constexpr const char* forWindowVariable = "UMATSCOPE_FOR_WINDOW";

/// With this variable set, a batch tells its progress on standard error, in lines that start with the mark.
inline constexpr const char* progressVariable = "UMATSCOPE_PROGRESS";
inline constexpr const char* progressMark = "progress: ";

} // namespace umatscope
