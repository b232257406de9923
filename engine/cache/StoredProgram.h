#pragma once

#include "engine/cache/ProgramKey.h"

#include <string_view>

namespace umatscope {

/// One entry of the disk cache. tests/data/stored/README.md describes its bytes.
struct StoredProgram {
    ProgramKey key;
    std::string kernel;
    std::string buildLog;
    double compileMs = 0;
    std::string binary;

    std::string encode() const;

    /// Throws, naming the fault, unless length, version and checksum are all right.
    static StoredProgram decode(std::string_view bytes);

    bool operator==(const StoredProgram&) const = default;
};

} // namespace umatscope
