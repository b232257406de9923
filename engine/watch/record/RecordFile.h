#pragma once

#include "engine/base/FileReader.h"
#include "engine/base/Files.h"
#include "engine/watch/record/RecordParser.h"

#include <fstream>

namespace umatscope {

/// Whether a file is meant as a record: it starts with a brace, or its name ends in ".jsonl".
bool looksLikeRecord(const Path& path);

/// Saves what a record holds by now under another name.
void copyRecord(const Path& from, const Path& to);

/// A record on disk, which may still be growing. Its errors name the file.
class RecordFile {
public:
    explicit RecordFile(Path path);

    /// Reads on for some milliseconds, and tells whether there was anything to read.
    bool readMore(const RecordParser::Receiver& receive);
    /// Call it at the end of a record that no longer grows. It gives a notice if the last line is cut.
    std::string finish(const RecordParser::Receiver& receive);
    /// Both of these.
    std::string readAll(const RecordParser::Receiver& receive);

    EventDetails detailsOf(const Event& event);
    const Path& path() const { return m_path; }

private:
    template <class Action>
    auto naming(const Action& action);
    std::string_view read(std::uint64_t offset, std::size_t count);

    Path m_path;
    FileReader m_file;
    std::uint64_t m_position = 0;
    std::string m_buffer;
    RecordParser m_parser;
};

/// Writes a record as a trace. Throws Error, and leaves an old file whole, on a failure.
void exportTrace(const Path& record, const Path& trace);

} // namespace umatscope
