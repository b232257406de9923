#pragma once

#include "engine/platform/Files.h"

#include <memory>
#include <vector>

namespace umatscope {

struct SourcePlace {
    std::string file;
    int line = 0;
    /// From 1, or 0 if it is not known.
    int column = 0;
};

/// What the file of a program or a library says of the addresses of its code. It reads only local files.
class DebugInfo {
public:
    /// A file that cannot be read says nothing.
    explicit DebugInfo(const Path& file);
    DebugInfo(const DebugInfo&) = delete;
    DebugInfo& operator=(const DebugInfo&) = delete;
    ~DebugInfo();

    /// The place of that code, and then those of the calls through which it was inlined.
    std::vector<SourcePlace> placesAt(std::uint64_t address) const;
    /// Demangled, and empty without a symbol.
    std::string functionAt(std::uint64_t address) const;

private:
    struct Reader;
    std::unique_ptr<Reader> m_reader;
};

/// Whether a source file came with the system, as the headers of libraries do.
bool isSystemSource(const std::string& file);

} // namespace umatscope
