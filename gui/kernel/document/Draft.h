#pragma once

#include "engine/ops/Operation.h"

#include <QStringList>

namespace umatscope {

/// Kernel text that is in no file of the user's yet.
struct Draft {
    QString text;
    QString options;
    /// The file that the text came from, if any, and what that file held.
    QString path;
    QString savedText;
    /// The kernel to run where the text has several, and where in the chain.
    QString entry;
    Stage place = Stage::Select;
    /// A hash of the text that its step of the chain holds. It is empty if it has no step.
    QString step;

    bool isModified() const { return text != savedText; }
    /// The kernels that are in sight in the text.
    QStringList kernelNames() const;
    /// Whether a line of the text says which kernels run.
    bool hasPasses() const;
};

} // namespace umatscope
