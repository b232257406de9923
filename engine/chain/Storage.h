#pragma once

#include "engine/base/Files.h"
#include "engine/platform/System.h"

namespace umatscope {

/// Where the engine keeps what outlives the process.
struct Storage {
    Path programFolder;
    Path tuningFile;

    Path deviceFolder() const { return programFolder.parent_path() / "devices"; }

    /// Everything under one folder, as `--cache-dir` asks.
    static Storage inFolder(const Path& folder) { return {folder / "programs", folder / "tuning.tsv"}; }
    /// The user's own folders. Programs can be compiled again, but tuning results must survive a cleaned cache folder.
    static Storage standard() {
        const auto under = [](const char* variable, const Path& usual) {
            const char* given = std::getenv(variable);
            return inFolder((given != nullptr && Path(given).is_absolute() ? Path(given) : usual) / "umatscope");
        };
        return {under("XDG_CACHE_HOME", usualCacheFolder()).programFolder,
                under("XDG_DATA_HOME", usualDataFolder()).tuningFile};
    }
};

} // namespace umatscope
