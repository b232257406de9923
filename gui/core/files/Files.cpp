#include "gui/core/files/Files.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"
#include "gui/core/files/Bmp.h"

#include "engine/files/ImageWriter.h"
#include "engine/files/video/Video.h"
#include "gui/core/files/LargeSamples.h"
#include "gui/core/files/MovingSample.h"
#include <QDir>
#include <QFileInfo>
#include <QResource>
#include <QSysInfo>
#include <cstring>

namespace umatscope {
namespace {

constexpr ExtraDecoder bmp{Format::Bmp, readBmp};

QByteArray bundledBytes(const Path& path) {
    return QResource(qs(path.generic_string())).uncompressedData();
}

} // namespace

bool isBundled(const Path& path) {
    return path.string().starts_with(":/") &&
           (QFileInfo(pathText(path)).isFile() || LargeSample::at(path) != nullptr || path == movingSample);
}

QByteArray readBytes(const Path& path, std::uint64_t limit) {
    return isBundled(path) ? bundledBytes(path) : QByteArray::fromStdString(readFile(path, limit));
}

ImageSource openImage(const Path& path) {
    if (const LargeSample* sample = LargeSample::at(path))
        return sample->open();
    if (path == movingSample)
        return openMovingSample();
    return isBundled(path) ? openImage(path.string(), bundledBytes(path)) : ImageSource(path, bmp);
}

ImageSource openImage(const std::string& name, const QByteArray& bytes) {
    return {name, bytes.toStdString(), bmp};
}

Path localPath(const QUrl& url) {
    // Qt deals with drives and servers. The name stays encoded meanwhile, since it need not be UTF-8.
    QUrl encoded = url;
    encoded.setPath(url.path(QUrl::FullyEncoded), QUrl::DecodedMode);
    if (url.host() == "localhost" || url.host().compare(QSysInfo::machineHostName(), Qt::CaseInsensitive) == 0)
        encoded.setHost({});
    return QByteArray::fromPercentEncoding(encoded.toLocalFile().toUtf8()).toStdString();
}

Path lastingName(const Path& path) {
    std::error_code ignored;
    return isBundled(path) || cameraNumberOf(path) ? path : std::filesystem::current_path(ignored) / path;
}

QStringList videoNamePatterns() {
    QStringList patterns;
    std::ranges::transform(videoExtensions, std::back_inserter(patterns),
                           [](std::string_view ending) { return '*' + qs(ending); });
    return patterns;
}

QStringList imageNamePatterns() {
    QStringList patterns;
    for (const std::string_view extension : imageExtensions)
        patterns << '*' + qs(extension);
    return patterns;
}

std::vector<std::string> imagesOrSamplesIn(const Path& folder) {
    if (folder != ":/samples")
        return imagesIn(folder);
    std::vector<std::string> names;
    for (const QString& name : QDir(":/samples").entryList(imageNamePatterns()))
        names.push_back(name.toStdString());
    return names;
}

} // namespace umatscope
