#pragma once

#include "engine/base/Files.h"
#include <optional>

namespace umatscope {

/// The most events that the window holds, and so the most that a temporary record gets.
inline constexpr std::uint64_t mostShownEvents = 5'000'000;

/// Adds lines to a record. A failure ends the record and not the watch.
class RecordWriter {
public:
    /// Throws if the file cannot be written. What it holds stays until `begin`.
    RecordWriter(Path path, bool isTemporary);
    RecordWriter(const RecordWriter&) = delete;
    RecordWriter& operator=(const RecordWriter&) = delete;
    ~RecordWriter();

    /// Call it once the program has started.
    void begin();
    void append(std::string_view lines);
    /// Why the record is not whole, if so.
    const std::string& failure() const { return m_failure; }

private:
    Path m_path;
    bool m_isTemporary;
    /// It is ours alone, and has not begun.
    bool m_isUnused;
    /// Nothing for standard output, which is never emptied.
    std::optional<GrowingFile> m_file;
    std::uint64_t m_lines = 0;
    std::string m_failure;
};

} // namespace umatscope
