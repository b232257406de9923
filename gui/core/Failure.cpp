#include "gui/core/Failure.h"

#include "gui/core/Format.h"

namespace umatscope {

Failure Failure::from(const std::exception& exception) {
    if (const auto* error = dynamic_cast<const Error*>(&exception))
        return {error->what(), error->details()};
    return {dynamic_cast<const std::bad_alloc*>(&exception) != nullptr ? "not enough memory" : exception.what()};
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
