#include "gui/files/ImageWriter.h"

#include "engine/base/Files.h"
#include "gui/files/Png.h"
#include "gui/files/Pnm.h"
#include "gui/files/Tiff.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>
#include <fmt/core.h>

namespace umatscope {
namespace {

using Writer = void (*)(const Image&, QIODevice&);

bool isUnsigned(Depth depth) {
    return depth == Depth::U8 || depth == Depth::U16;
}

Writer writerFor(const Shape& shape, const QString& extension) {
    if (extension == "tif" || extension == "tiff")
        return writeTiff;
    if (!QStringList{"png", "pgm", "ppm", "pnm"}.contains(extension))
        throw Error("the name must end in .png, .tif, .pgm or .ppm, which keep every value");
    const std::string format = extension.toUpper().toStdString();
    if (!isUnsigned(shape.depth))
        throw Error(fmt::format("{} cannot hold {} samples. Use TIFF (.tif)", format, name(shape.depth)));
    if (extension == "png")
        return writePng;
    const QString fitting = shape.channels == 1 ? "pgm" : shape.channels == 3 ? "ppm" : "png";
    if (extension != fitting && (extension != "pnm" || fitting == "png")) {
        throw Error(fmt::format("{} cannot hold an image of {} channel{}. Use .{}", format, shape.channels,
                                shape.channels == 1 ? "" : "s", fitting.toStdString()));
    }
    return writePnm;
}

} // namespace

void saveAtomically(const QString& path, const std::function<void(QIODevice&)>& write) {
    QSaveFile file(path);
    errno = 0;
    try {
        const QFileInfo target(path);
        if (!target.dir().exists())
            throw Error("its folder does not exist");
        if (target.exists() && !target.isFile())
            throw Error("it is not a regular file");
        if (!file.open(QIODevice::WriteOnly))
            throw Error("it cannot be created");
        write(file);
        // commit() alone overlooks a full disk when it writes the last buffer.
        if (!file.flush() || !file.commit())
            throw Error("write failed");
    } catch (const Error& error) {
        // After a write that succeeded in part, as on a disk that fills up, only errno knows why.
        const bool diskIsFull = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
        const std::string cause = diskIsFull                       ? systemErrorText()
                                  : file.error() != QFile::NoError ? file.errorString().toStdString()
                                                                   : error.what();
        throw Error(fmt::format("cannot save {}: {}", path.toStdString(), cause));
    }
}

void saveAtomically(const QString& path, const QByteArray& bytes) {
    saveAtomically(path, [&](QIODevice& output) {
        if (output.write(bytes) != bytes.size())
            throw Error("write failed");
    });
}

bool isSameFile(const QString& first, const QString& second) {
    std::error_code missing;
    return std::filesystem::equivalent(first.toStdString(), second.toStdString(), missing);
}

void writeImage(const Image& image, const QString& path) {
    const QString extension = QFileInfo(path).suffix().toLower();
    saveAtomically(path, [&](QIODevice& output) { writerFor(image.shape(), extension)(image, output); });
}

QString extensionFor(Depth depth) {
    return isUnsigned(depth) ? "png" : "tif";
}

} // namespace umatscope
