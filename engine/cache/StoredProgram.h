#pragma once

#include "engine/cache/ProgramKey.h"
#include "engine/ocl/KernelDescription.h"

#include <string_view>

namespace umatscope {

/// One entry of the disk cache. tests/data/stored/README.md describes its bytes.
struct StoredProgram {
    ProgramKey key;
    std::string kernel;
    std::string buildLog;
    double compileMs = 0;
    std::string binary;
    /// Of a user's kernels. OpenCL does not promise to describe those of a binary, and Intel's CPU runtime does not.
    std::vector<KernelDescription> descriptions;

    std::string encode() const;

    /// Throws, naming the fault, unless length, version and checksum are all right.
    static StoredProgram decode(std::string_view bytes);

    bool operator==(const StoredProgram&) const = default;
};

} // namespace umatscope
