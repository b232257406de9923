#include "gui/model/Failure.h"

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
    if (!details.buildLog.empty())
        text += "\n" + QString::fromStdString(details.buildLog);
    return text;
}

} // namespace umatscope
