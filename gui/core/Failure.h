#pragma once

#include "engine/platform/Error.h"

#include <QString>

namespace umatscope {

/// An exception as a value, so that it can cross threads like a result.
struct Failure {
    QString message;
    ErrorDetails details;

    static Failure from(const std::exception& exception);

    /// The message, followed by the build options and the build log if there are any.
    QString fullText() const;
};

} // namespace umatscope
