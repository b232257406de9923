#pragma once

#include "gui/files/Decoded.h"
#include "gui/files/Input.h"

#include <QStringList>

namespace umatscope {

/// Decodes a page, counted from 1, of whatever format the content shows. The image comes upright.
/// Throws Error with the cause.
Decoded decodeImage(Input& input, int page = 1);

/// Like decodeImage, for a file. The error also names the file.
Decoded readImage(const QString& path, int page = 1, const std::stop_token& stop = {});

/// Patterns such as "*.png", for dialogs and for stepping through a folder.
QStringList imageNamePatterns();

} // namespace umatscope
