#pragma once

#include "engine/base/Files.h"

namespace umatscope {

/// Where the engine keeps what outlives the process.
struct Storage {
    Path programFolder;
    Path tuningFile;

    Path deviceFolder() const { return programFolder.parent_path() / "devices"; }

    /// Everything under one folder, as `--cache-dir` asks.
    static Storage inFolder(const Path& folder) { return {folder / "programs", folder / "tuning.tsv"}; }
};

} // namespace umatscope
