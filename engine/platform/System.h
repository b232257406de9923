#pragma once

#include "engine/platform/Files.h"

#include <map>
#include <optional>
#include <vector>

namespace umatscope {

enum class Shell : bool { Posix, PowerShell };

/// What the system calls things.
struct SystemTraits {
    const char* programSuffix;
    const char* layerFile;
    /// Between the names in a variable such as PATH.
    char listSeparator;
    /// What a copied command is quoted for.
    Shell shell;
    const char* python;
    /// Where an OpenCL driver can be had, in sentences.
    const char* driverSource;
    /// Whether other programs cannot replace a file while we have it open.
    bool locksOpenFiles;
    /// Whether OpenCV's filters are known to fuse each product with its sum, on this processor and as it is built here.
    bool (*fusesProducts)();
};

extern const SystemTraits thisSystem;

/// The first call of `main`. It makes the standard streams carry UTF-8, and gives the command's words in it.
std::vector<std::string> prepareProcess(int count, char** arguments);

/// False if a window certainly cannot open.
bool mayHaveDisplay();

// Where the user's programs keep what they can make again, and what they cannot.
Path usualCacheFolder();
Path usualDataFolder();
/// Where PoCL keeps its programs unless it is told otherwise.
Path usualPoclCache();

/// A library's name as another program's OpenCL loader, or its OpenCV, can read it from a variable.
std::string nameForLoaders(const Path& library);

/// The variables that bring the watch's layer into OpenCV where the system's loader may know no layers.
std::map<std::string, std::optional<std::string>> secondWayIn(const Path& layer);

} // namespace umatscope
