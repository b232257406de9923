#include "gui/files/KernelFile.h"

#include "engine/base/Error.h"

#include <QFile>
#include <QFileInfo>
#include <QStringDecoder>

namespace umatscope {

QString readKernelFile(const QString& path) {
    constexpr qint64 largest = 4 << 20;
    const auto failure = [&](const QString& cause) {
        return Error(("cannot open " + path + ": " + cause).toStdString());
    };
    if (const QFileInfo info(path); info.exists() && !info.isFile())
        throw failure("it is not a regular file");
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw failure(file.errorString());
    if (file.size() > largest)
        throw failure("a kernel's source may have at most 4 MiB");
    const QByteArray bytes = file.readAll();
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    QString text = decoder(bytes);
    if (decoder.hasError())
        text = QString::fromLatin1(bytes);
    if (text.contains(QChar::Null))
        throw failure("it is not a text file");
    return text.replace("\r\n", "\n").replace('\r', '\n').replace(QChar::Nbsp, ' ');
}

} // namespace umatscope
