#include "gui/model/Files.h"

#include "engine/base/Text.h"
#include "gui/support/Bmp.h"
#include "gui/support/Format.h"

#include <QFileInfo>
#include <QResource>

namespace umatscope {
namespace {

constexpr ExtraFormat bmp{isBmp, readBmp};

QByteArray bundledBytes(const Path& path) {
    return QResource(pathText(path)).uncompressedData();
}

} // namespace

bool isBundled(const Path& path) {
    return path.native().starts_with(":/") && QFileInfo(pathText(path)).isFile();
}

QByteArray readBytes(const Path& path, std::uint64_t limit) {
    if (isBundled(path))
        return bundledBytes(path);
    try {
        std::filebuf file = openForReading(path);
        Input input(file);
        if (input.size() > limit)
            throw Error("it may have at most " + byteText(limit));
        return QByteArray::fromStdString(input.peek(input.size()));
    } catch (const Error& error) {
        throw Error("cannot open " + path.string() + ": " + error.what());
    }
}

ImageSource openImage(const Path& path) {
    return isBundled(path) ? openImage(path.string(), bundledBytes(path)) : ImageSource(path, {bmp});
}

ImageSource openImage(const std::string& name, const QByteArray& bytes) {
    return {name, bytes.toStdString(), {bmp}};
}

Path localPath(const QUrl& url) {
    return url.isLocalFile() ? QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toLatin1()).toStdString()
                             : "";
}

QStringList imageNamePatterns() {
    QStringList patterns;
    for (const std::string_view extension : imageExtensions)
        patterns << '*' + qs(extension);
    return patterns;
}

} // namespace umatscope
