#pragma once

#include "engine/base/Files.h"

#include <array>

namespace umatscope {

enum class Format : std::uint8_t { Unknown, Png, Jpeg, Pnm, Tiff, Jpeg2000, Gif, Webp, Bmp, Heif, Video, Foreign };

/// So many of a file's first bytes tell its format.
inline constexpr std::size_t signatureBytes = 132;

Format formatOf(std::string_view start);

/// For a Foreign or Unknown format: what the file is, and how to get an image from it that opens.
std::string refusalOf(std::string_view start);

/// The same for a format that is known by its name, and that Bio-Formats converts.
std::string refusalForBioFormats(std::string_view name);

/// For dialogs and for stepping through a folder.
inline constexpr std::array<std::string_view, 17> imageExtensions{".png", ".jpg", ".jpeg", ".pgm",  ".ppm", ".pbm",
                                                                  ".pnm", ".tif", ".tiff", ".bmp",  ".gif", ".webp",
                                                                  ".jp2", ".j2k", ".heic", ".heif", ".avif"};

/// Some of these containers have no signature, and are tried as videos by their names.
inline constexpr std::array<std::string_view, 23> videoExtensions{
    ".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".mpg",  ".mpeg", ".ts",    ".mts", ".m2ts",
    ".wmv", ".flv", ".ogv", ".mxf", ".nut", ".dv",   ".y4m", ".h264", ".hevc", ".mjpeg", ".mjpg"};

/// Like formatOf, with the name's help for videos.
Format formatOf(std::string_view start, const Path& name);
/// Whether there is a file that holds a video.
bool isVideoFile(const Path& path);
/// Whether there is a file that holds an image or a video by its first bytes, or a damaged one by its name.
bool isImageFile(const Path& path);

} // namespace umatscope
