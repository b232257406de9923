#include "gui/core/Files.h"

#include "engine/base/Text.h"
#include "gui/core/Bmp.h"
#include "gui/core/Format.h"

#include "engine/files/ImageWriter.h"
#include "gui/core/LargeSamples.h"
#include <QDir>
#include <QFileInfo>
#include <QResource>
#include <cstring>

namespace umatscope {
namespace {

constexpr ExtraDecoder bmp{Format::Bmp, readBmp};

QByteArray bundledBytes(const Path& path) {
    return QResource(pathText(path)).uncompressedData();
}

/// Those that are not hidden, with an image's extension or else without one.
std::vector<std::string> filesIn(const Path& folder, bool wantsImages) {
    std::vector<std::string> names;
    std::error_code status;
    if (folder == ":/samples" && wantsImages) {
        for (const QString& name : QDir(":/samples").entryList(imageNamePatterns()))
            names.push_back(name.toStdString());
    }
    for (std::filesystem::directory_iterator entry(folder, status), end; !status && entry != end;
         entry.increment(status)) {
        const std::string name = entry->path().filename();
        const bool isImage = std::ranges::count(imageExtensions, '.' + extensionOf(name)) > 0;
        if (std::error_code ignored;
            !name.starts_with('.') && isImage == wantsImages && entry->is_regular_file(ignored))
            names.push_back(name);
    }
    std::ranges::sort(names, comesBefore);
    return names;
}

} // namespace

bool isBundled(const Path& path) {
    return path.string().starts_with(":/") && (QFileInfo(pathText(path)).isFile() || LargeSample::at(path) != nullptr);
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
    if (const LargeSample* sample = LargeSample::at(path))
        return sample->open();
    return isBundled(path) ? openImage(path.string(), bundledBytes(path)) : ImageSource(path, bmp);
}

ImageSource openImage(const std::string& name, const QByteArray& bytes) {
    return {name, bytes.toStdString(), bmp};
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

bool comesBefore(const std::string& first, const std::string& second) {
    const int order = compareNaturally(lowered(first), lowered(second));
    return order != 0 ? order < 0 : first < second;
}

std::vector<std::string> imagesIn(const Path& folder) {
    return filesIn(folder, true);
}

std::string skippedText(const Path& folder) {
    constexpr std::size_t mostNamed = 5;
    std::vector<std::string> names = filesIn(folder, false);
    const std::size_t count = names.size();
    if (count > mostNamed) {
        names.resize(mostNamed);
        names.push_back(std::to_string(count - mostNamed) + " more");
    }
    return count == 0 ? "" : "Skipped, for want of an image's extension: " + listText(names, "and") + '.';
}

} // namespace umatscope
