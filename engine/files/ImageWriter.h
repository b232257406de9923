#pragma once

#include "engine/base/Files.h"
#include "engine/files/SavedPage.h"
#include "engine/image/Image.h"

namespace umatscope {

/// Saves at full depth, in the format that the name's extension asks for. Throws Error, naming a format that
/// would do, if that one cannot hold the image.
/// Returns a notice for the metadata that the format has no place for.
std::vector<std::string> writeImage(const SavedPage& page, const Path& path);

/// The same with a page for each path. No file is replaced unless all can be written.
std::vector<std::string> writeImages(const std::vector<SavedPage>& pages, const std::vector<Path>& paths);

/// A notice for the metadata that files of that extension have no place for.
std::vector<std::string> lossesOf(const SavedPage& page, const std::string& extension);

bool isTiffName(const Path& path);
/// Whether videos can be saved with this extension.
bool isSavedVideoFormat(std::string_view extension);

/// "png" where PNG can hold the depth, and "tif" otherwise.
std::string extensionFor(Depth depth);

/// What follows the last dot of a file's name, in lower case.
std::string extensionOf(const Path& path);

/// Whether a format that can be saved has this extension.
bool isSavedFormat(std::string_view extension);

} // namespace umatscope
