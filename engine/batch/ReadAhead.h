#pragma once

#include "engine/recipe/Document.h"
#include <deque>
#include <future>

namespace umatscope {

/// Reads the files of a batch on other threads, before their turn has come.
class ReadAhead {
public:
    /// `paths` must outlive it.
    ReadAhead(const std::vector<Path>& paths, Reading reading, ImageOpener open);

    /// Whether the next file takes longer than that to read.
    bool isSlowerThan(std::chrono::milliseconds patience) const;
    /// Throws the Error of a file that cannot be read, and goes on to the one after it.
    Document next();

private:
    void fill();

    const std::vector<Path>& m_paths;
    Reading m_reading;
    ImageOpener m_open;
    std::size_t m_next = 0;
    /// What one file that is read ahead may need. A larger one waits for its turn.
    std::uint64_t m_mostBytes;
    std::deque<std::future<Document>> m_started;
};

} // namespace umatscope
