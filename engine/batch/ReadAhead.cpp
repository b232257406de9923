#include "engine/batch/ReadAhead.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/files/video/Video.h"

namespace umatscope {

ReadAhead::ReadAhead(const std::vector<Path>& paths, Reading reading, ImageOpener open)
    : m_paths(paths), m_reading(std::move(reading)), m_open(open), m_mostBytes(availableMemory() / 8 / coreCount()) {
    fill();
}

void ReadAhead::fill() {
    for (std::size_t index = m_next + m_started.size(); index < std::min(m_paths.size(), m_next + coreCount());
         ++index) {
        m_started.push_back(std::async(coreCount() > 1 ? std::launch::async : std::launch::deferred, [this, index] {
            const DecodingCap cap(index == 0 ? UINT64_MAX : m_mostBytes);
            return Document::read(m_paths[index], m_reading, m_open,
                                  {.isInTurn = cameraNumberOf(m_paths[index]).has_value()});
        }));
    }
}

bool ReadAhead::isSlowerThan(std::chrono::milliseconds patience) const {
    return m_started.front().wait_for(patience) == std::future_status::timeout;
}

Document ReadAhead::next() {
    std::future<Document> started = std::move(m_started.front());
    m_started.pop_front();
    const std::size_t index = m_next++;
    fill();
    try {
        return started.get();
    } catch (const Error&) {
        if (index == 0)
            throw;
    }
    // A file that was too large to be read ahead may fit now that it is alone.
    return Document::read(m_paths[index], m_reading, m_open);
}

} // namespace umatscope
