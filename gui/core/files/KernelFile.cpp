#include "gui/core/files/KernelFile.h"

#include "engine/platform/Error.h"
#include "gui/core/files/Files.h"

#include <QStringDecoder>

namespace umatscope {

QString readKernelFile(const Path& path) {
    const QByteArray bytes = readBytes(path, 4 << 20);
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    QString text = decoder(bytes);
    if (decoder.hasError())
        text = QString::fromLatin1(bytes);
    if (text.contains(QChar::Null))
        throw Error("cannot open " + path.string() + ": it is not a text file");
    return text.replace("\r\n", "\n").replace('\r', '\n').replace(QChar::Nbsp, ' ');
}

} // namespace umatscope
