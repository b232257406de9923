#pragma once

#include "engine/files/ImageSource.h"

#include <QByteArray>
#include <QStringList>

namespace umatscope {

// The engine's files, with what Qt adds to them: the BMP decoder, and the samples and examples inside the program.

/// Whether a name such as ":/samples/camera.png" stands for a file inside the program.
bool isBundled(const Path& path);

/// The bytes of a file or a bundled one. Throws Error, naming it, if it cannot be read or has more than `limit` bytes.
QByteArray readBytes(const Path& path, std::uint64_t limit);

ImageSource openImage(const Path& path);
ImageSource openImage(const std::string& name, const QByteArray& bytes);

/// Patterns such as "*.png", for dialogs.
QStringList imageNamePatterns();

} // namespace umatscope
