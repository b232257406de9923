#pragma once

#include "engine/base/Files.h"

#include <array>

namespace umatscope {

enum class Format : std::uint8_t { Unknown, Png, Jpeg, Pnm, Tiff, Jpeg2000, Gif, Webp, Bmp, Heif, Foreign };

/// So many of a file's first bytes tell its format.
inline constexpr std::size_t signatureBytes = 132;

Format formatOf(std::string_view start);

/// For a Foreign or Unknown format: what the file is, and how to get an image from it that opens.
std::string refusalOf(std::string_view start);

/// For dialogs and for stepping through a folder.
inline constexpr std::array<std::string_view, 17> imageExtensions{".png", ".jpg", ".jpeg", ".pgm",  ".ppm", ".pbm",
                                                                  ".pnm", ".tif", ".tiff", ".bmp",  ".gif", ".webp",
                                                                  ".jp2", ".j2k", ".heic", ".heif", ".avif"};

/// Whether there is a file that holds an image by its first bytes, or a damaged one by its name.
bool isImageFile(const Path& path);

} // namespace umatscope
