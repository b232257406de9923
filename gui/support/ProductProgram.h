#pragma once

#include <QCoreApplication>
#include <QFileInfo>

namespace umatscope {

/// The `umatscope` executable, for starting it again: the one beside this program, or else this program itself.
inline QString productProgram() {
    const QFileInfo beside(QCoreApplication::applicationDirPath() + "/umatscope");
    return beside.isFile() && beside.isExecutable() ? beside.filePath() : QCoreApplication::applicationFilePath();
}

} // namespace umatscope
