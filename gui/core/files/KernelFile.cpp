#include "gui/core/files/KernelFile.h"

#include "engine/base/KernelText.h"
#include "gui/core/files/Files.h"

#include <QStringDecoder>

namespace umatscope {

QString readKernelFile(const Path& path) {
    const QByteArray bytes = readBytes(path, mostKernelBytes);
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    QString text = decoder(bytes);
    if (decoder.hasError())
        text = QString::fromLatin1(bytes);
    return QString::fromStdString(plainKernelText(text.toStdString(), path));
}

} // namespace umatscope
