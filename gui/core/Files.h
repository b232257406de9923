#pragma once

#include "engine/files/ImageSource.h"

#include <QByteArray>
#include <QStringList>
#include <QUrl>

namespace umatscope {

// The engine's files, with what Qt adds to them: the BMP decoder, and the samples and examples inside the program.

/// Whether a name such as ":/samples/camera.png" stands for a file inside the program.
bool isBundled(const Path& path);

/// The bytes of a file or a bundled one. Throws Error, naming it, if it cannot be read or has more than `limit` bytes.
QByteArray readBytes(const Path& path, std::uint64_t limit);

ImageSource openImage(const Path& path);
ImageSource openImage(const std::string& name, const QByteArray& bytes);

/// Empty unless it is a local file. Unlike QUrl::toLocalFile, it keeps bytes that are not UTF-8.
Path localPath(const QUrl& url);

/// Patterns such as "*.png", for dialogs.
QStringList imageNamePatterns();

/// "scan2" comes before "scan10", as in a file manager, whatever the case and the locale.
bool comesBefore(const std::string& first, const std::string& second);
/// The names in a folder that have an image's extension and are not hidden, in that order.
std::vector<std::string> imagesIn(const Path& folder);
/// A sentence that names the other files in it, which a batch skips. Empty if there are none.
std::string skippedText(const Path& folder);

} // namespace umatscope
