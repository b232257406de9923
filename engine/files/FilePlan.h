#pragma once

#include "engine/base/Files.h"

#include <map>
#include <vector>

namespace umatscope {

/// The kinds of file that are written beside images.
enum class DataFile : std::uint8_t { Table, Recipe, Record, Trace, Capture, Snapshot, Kernel };

/// The files that one command or dialog reads and writes. It is filled before anything is written, and refuses an
/// output that would land on an input or on another output, through whatever links. A role, such as "the reference",
/// stands in errors. An empty path is ignored.
class FilePlan {
public:
    void reads(const Path& path, const std::string& role);

    /// The same with the files beside it that describe it.
    void readsImage(const Path& path, const std::string& role);
    /// Throws if the file is taken.
    void writesImage(const Path& path, const std::string& role = "the result");
    /// It also throws unless the file is missing, empty or of that kind, so that a slip in a name costs no other file.
    void writesData(const Path& path, const std::string& role, DataFile kind);

    bool isFree(const Path& path) const { return roleOf(path) == nullptr; }

private:
    struct Use {
        Path path;
        std::string role;
    };

    const std::string* roleOf(const Path& path) const;
    void writes(const Path& path, const std::string& role);

    /// By the name that all symbolic links lead to.
    std::map<Path, std::string> m_roles;
    /// Hard links, and a file system that ignores case, give one file several such names. They share its time.
    std::multimap<std::filesystem::file_time_type, Use> m_byTime;
};

} // namespace umatscope
