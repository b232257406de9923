#include "gui/files/ImageReader.h"

#include "gui/files/Bmp.h"
#include "gui/files/Gif.h"
#include "gui/files/Jpeg.h"
#include "gui/files/Orientation.h"
#include "gui/files/Png.h"
#include "gui/files/Pnm.h"
#include "gui/files/Tiff.h"
#include "gui/files/Webp.h"

#include <QFile>
#include <QFileInfo>
#include <fmt/core.h>

namespace umatscope {
namespace {

bool isPnm(const QByteArray& start) {
    return start.size() >= 3 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6' &&
           QByteArray(" \t\r\n#").contains(start[2]);
}

bool isTiff(const QByteArray& start) {
    return QByteArrayList{"49492a00", "4d4d002a", "49492b00", "4d4d002b"}.contains(start.left(4).toHex());
}

Decoded decodeByContent(Input& input, int page) {
    const QByteArray start = input.device().peek(18);
    if (start.isEmpty())
        throw Error("the file is empty");
    if (start.startsWith("\x89PNG"))
        return readPng(input);
    if (start.startsWith("\xff\xd8"))
        return readJpeg(input);
    if (isPnm(start))
        return readPnm(input);
    if (isTiff(start))
        return readTiff(input, page);
    if (isBmp(start))
        return readBmp(input);
    if (start.startsWith("GIF87a") || start.startsWith("GIF89a"))
        return readGif(input);
    if (start.startsWith("RIFF") && start.mid(8, 4) == "WEBP")
        return readWebp(input);
    if (start.mid(4, 4) == "ftyp")
        throw unsupportedForm("HEIC, AVIF or a video. Export it as JPEG, PNG or TIFF");
    throw Error("it is not an image in a format that opens here (PNG, JPEG, TIFF, PGM/PPM/PBM, BMP, GIF, WebP)");
}

} // namespace

Decoded decodeImage(Input& input, int page) {
    Decoded decoded = decodeByContent(input, page);
    requirePage(page, decoded.pages);
    input.throwIfStopped();
    decoded.image = upright(decoded.image, std::exchange(decoded.orientation, 1));
    return decoded;
}

Decoded readImage(const QString& path, int page, const std::stop_token& stop) {
    try {
        // Opening a pipe would block, and decoders need to seek.
        if (const QFileInfo info(path); info.exists() && !info.isFile())
            throw Error(info.isDir() ? "it is a folder" : "it is not a regular file");
        if (path.contains(QChar::ReplacementCharacter) && !QFile::exists(path))
            throw Error("its name is not valid UTF-8. Rename it");
        QFile file(path);
        if (!file.open(QIODevice::ReadOnly))
            throw Error(file.errorString().toStdString());
        Input input(file, stop);
        return decodeImage(input, page);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot open {}: {}", path.toStdString(), error.what()));
    } catch (const std::bad_alloc&) {
        throw Error(fmt::format("cannot open {}: not enough memory", path.toStdString()));
    }
}

QStringList imageNamePatterns() {
    return {"*.png", "*.jpg", "*.jpeg", "*.pgm", "*.ppm", "*.pbm",
            "*.pnm", "*.tif", "*.tiff", "*.bmp", "*.gif", "*.webp"};
}

} // namespace umatscope
