#pragma once

#include "engine/base/Files.h"

#include <map>
#include <vector>

namespace umatscope {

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
    /// For a table, a recipe, a record or the like. It also throws if the file holds an image, or is no text and
    /// does not start with `signature`.
    void writesData(const Path& path, const std::string& role, std::string_view signature = {});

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
