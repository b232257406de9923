#pragma once

#include "engine/platform/Files.h"

namespace umatscope {

/// A binary file that starts with a signature, a version, a checksum and the length of its body.
struct SealedFormat {
    std::string_view signature;
    std::string_view extension;
    /// The newest. Those before it are read too.
    std::uint32_t version = 1;
    /// What a file without the signature gets to hear.
    std::string_view whyForeign;

    /// Whether a file starts with the signature, or has the extension.
    bool isMeantBy(const Path& path) const;
    /// What stands before that body in a file.
    std::string headFor(std::string_view body) const;
    void save(const Path& path, std::string_view body) const;
    /// Both throw Error with the cause alone. `whyTooLong` follows the size of a file of more than `mostBytes`.
    static std::string read(const Path& path, std::uint64_t mostBytes, const std::string& whyTooLong);
    std::string_view bodyOf(std::string_view bytes) const;
    /// For bytes that have a body.
    std::uint32_t versionOf(std::string_view bytes) const;
};

} // namespace umatscope
