#pragma once

#include "engine/image/Depth.h"

#include <QStringList>

#include <filesystem>
#include <set>

namespace umatscope {

/// Names the results of `umatscope run`, so that none lands on an input or on another result.
class OutputPlan {
public:
    /// `output` is a folder if there are several inputs, if it is one already or if it ends in a slash.
    /// Throws if that folder cannot be made, or if a single output is the input.
    OutputPlan(const QStringList& inputs, QString output);

    /// Empty if nothing is to be saved. In a folder it is the input's name, numbered from 2 where that is taken.
    QString claim(const QString& input, Depth depth);

private:
    QString m_output;
    bool m_isFolder = false;
    std::set<std::filesystem::path> m_taken;
};

} // namespace umatscope
