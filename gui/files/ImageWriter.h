#pragma once

#include "engine/image/Image.h"

#include <QIODevice>

#include <functional>

namespace umatscope {

/// Saves at full depth, in the format that the name's extension asks for. Throws Error, naming a format that
/// would do, if that one cannot hold the image.
void writeImage(const Image& image, const QString& path);

/// "png" where PNG can hold the depth, and "tif" otherwise.
QString extensionFor(Depth depth);

/// Whether both names lead to one file, through whatever links.
bool isSameFile(const QString& first, const QString& second);

/// Replaces a file in one step by what `write` produces. On any failure the old file stays, and Error is thrown.
void saveAtomically(const QString& path, const std::function<void(QIODevice&)>& write);
void saveAtomically(const QString& path, const QByteArray& bytes);

} // namespace umatscope
