#include "gui/core/Failure.h"

#include "gui/core/Format.h"

namespace umatscope {

Failure Failure::from(const std::exception& exception) {
    const Error error = Error::from(exception);
    return {error.what(), error.details()};
}

QString Failure::fullText() const {
    QString text = message;
    if (!details.options.empty())
        text += "\nBuild options: " + QString::fromStdString(details.options);
    // A wrong directive has a log only so that the editor can mark its line.
    if (!details.buildLog.empty() && !details.status.empty())
        text += "\n" + QString::fromStdString(details.buildLog);
    if (!details.printed.empty())
        text += "\nThe kernel printed:\n" + printedText(details.printed, 4096).trimmed();
    return text;
}

} // namespace umatscope
