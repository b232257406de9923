#pragma once

#include "engine/files/Folders.h"
#include "engine/files/ImageSource.h"

#include <QByteArray>
#include <QStringList>
#include <QUrl>

namespace umatscope {

// The engine's files, with what Qt adds to them: the BMP decoder, and the samples and examples inside the program.

inline const char* const defaultSample = ":/samples/camera.png";

/// Whether a name such as ":/samples/camera.png" stands for a file inside the program.
bool isBundled(const Path& path);

/// The bytes of a file or a bundled one. Throws Error, naming it, if it cannot be read or has more than `limit` bytes.
QByteArray readBytes(const Path& path, std::uint64_t limit);

ImageSource openImage(const Path& path);
ImageSource openImage(const std::string& name, const QByteArray& bytes);

/// Empty unless it is a local file. Unlike QUrl::toLocalFile, it keeps bytes that are not UTF-8.
Path localPath(const QUrl& url);

/// A name that does not depend on the current folder. Those of samples and cameras never do.
Path lastingName(const Path& path);

/// Patterns such as "*.png", for dialogs.
QStringList imageNamePatterns();
QStringList videoNamePatterns();

/// See imagesIn. It also lists the samples.
std::vector<std::string> imagesOrSamplesIn(const Path& folder);

} // namespace umatscope
