#include "engine/watch/record/RecordWriter.h"

#include "engine/base/Error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace umatscope {

RecordWriter::RecordWriter(Path path, bool isTemporary)
    : m_path(std::move(path)), m_isTemporary(isTemporary), m_isUnused(access(m_path.c_str(), F_OK) != 0),
      m_file(open(m_path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    if (!m_file)
        throw Error("cannot write the record " + m_path.string() + ": " + systemErrorText());
}

RecordWriter::~RecordWriter() {
    if (m_isUnused)
        unlink(m_path.c_str());
}

void RecordWriter::begin() {
    m_isUnused = false;
    // A pipe has nothing to cut.
    if (ftruncate(m_file.get(), 0) != 0 && errno != EINVAL)
        m_failure = "Cannot empty the record " + m_path.string() + ": " + systemErrorText() + '.';
}

void RecordWriter::append(std::string_view lines) {
    if (lines.empty() || !m_failure.empty())
        return;
    // A window that closes removes its temporary record.
    if (struct stat file{};
        m_isTemporary && (m_lines > mostShownEvents || fstat(m_file.get(), &file) != 0 || file.st_nlink == 0))
        return;
    m_lines += std::ranges::count(lines, '\n');
    if (!writeAll(m_file.get(), lines))
        m_failure = "The record " + m_path.string() + " ends early: " + systemErrorText() + '.';
}

} // namespace umatscope
