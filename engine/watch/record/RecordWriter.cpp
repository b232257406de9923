#include "engine/watch/record/RecordWriter.h"

#include "engine/platform/Error.h"
#include "engine/platform/Streams.h"

#include <algorithm>

namespace umatscope {

RecordWriter::RecordWriter(Path path, bool isTemporary)
    : m_path(std::move(path)), m_isTemporary(isTemporary),
      m_isUnused(!namesStandardOutput(m_path.string()) && isMissing(m_path)) {
    if (!namesStandardOutput(m_path.string()) && !m_file.emplace(m_path))
        throw Error("cannot write the record " + m_path.string() + ": " + systemErrorText());
}

RecordWriter::~RecordWriter() {
    if (std::error_code ignored; m_isUnused)
        remove(m_path, ignored);
}

void RecordWriter::begin() {
    m_isUnused = false;
    if (m_file && !m_file->clear())
        m_failure = "Cannot empty the record " + m_path.string() + ": " + systemErrorText() + '.';
}

void RecordWriter::append(std::string_view lines) {
    if (lines.empty() || !m_failure.empty())
        return;
    // A window that closes removes its temporary record.
    if (m_isTemporary && (m_lines > mostShownEvents || m_file->isRemoved()))
        return;
    m_lines += std::ranges::count(lines, '\n');
    if (!(m_file ? m_file->append(lines) : writeAll(standardOutput, lines)))
        m_failure = "The record " + m_path.string() + " ends early: " + systemErrorText() + '.';
}

} // namespace umatscope
