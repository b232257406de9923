#pragma once

#include "engine/base/Json.h"
#include "engine/platform/System.h"
#include "engine/tuning/CacheComparison.h"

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

/// With this variable set, a command writes each message on standard error as one line of JSON, for the window that has
/// started it. The key is "error", "notice" or "progress". Progress also has "image", which counts the inputs from 1.
inline constexpr const char* progressVariable = "UMATSCOPE_PROGRESS";

/// Such a line. It is an empty object for anything else on standard error, such as a driver's warning.
Json messageIn(const QByteArray& line);

/// Runs `umatscope` to its end with these additions to the environment, and gives the rows of JSON that it prints.
/// Throws Error with the cause if it fails or is stopped.
std::vector<Json> runProduct(const std::vector<std::string>& arguments,
                             const std::map<std::string, std::string>& variables,
                             const std::function<bool()>& isStopped);

/// Compares the cache levels on the default sample.
CacheComparison compareCacheLevels(const Recipe& recipe, const std::function<bool()>& isStopped = {});

} // namespace umatscope
