#pragma once

#include <QList>
#include <QString>

namespace umatscope {

struct BuildProblem {
    /// Both count from 1. The line is 0 if the problem lies outside the source, such as in an option.
    int line = 0;
    int column = 0;
    bool isError = true;
    QString message;

    bool operator==(const BuildProblem&) const = default;
};

/// The errors and warnings in a build log, in PoCL's form or in that of NVIDIA and other Clang-based drivers.
QList<BuildProblem> parseBuildLog(const QString& log);

} // namespace umatscope
