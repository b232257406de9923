#include "engine/batch/PageFeed.h"

namespace umatscope {

PageFeed::PageFeed(Document first, int pagesBack, int count, bool takesYuv)
    : m_wish{true, takesYuv && pagesBack == 0 && !first.within && first.otherChannels.empty(), &m_shelf}, m_pages{
                                                                                                              first} {
    Reading reading{first.page, first.channel, first.band, first.noData, pagesBack, first.within, first.pixelSize};
    for (const auto& [name, channel] : first.otherChannels)
        reading.measured.push_back(name);
    m_reader = std::jthread([this, page = std::move(first), reading, count](const std::stop_token& stop) mutable {
        std::exception_ptr failure;
        try {
            readAll(std::move(page), reading, count, stop);
        } catch (...) {
            failure = std::current_exception();
        }
        const std::scoped_lock lock(m_mutex);
        m_failure = failure;
        m_hasEnded = true;
        m_changed.notify_all();
    });
}

void PageFeed::readAll(Document page, Reading reading, int count, const std::stop_token& stop) {
    // Large pages are read only one ahead.
    const std::size_t room = page.shape().bytes() <= (64U << 20) ? depth : 1;
    for (int given = 1; given < count && (page.isFootage() || page.page < page.decoded.pages); ++given) {
        {
            std::unique_lock lock(m_mutex);
            if (!m_changed.wait(lock, stop, [&] { return m_pages.size() < room; }))
                return;
        }
        reading.page = page.page + 1;
        const Channel channel = page.decode(reading, stop, m_wish);
        if (!page.decoded.hasPicture()) {
            m_lastNotices = page.decoded.notices;
            return;
        }
        page.select(channel, reading);
        const std::scoped_lock lock(m_mutex);
        m_pages.push_back(page);
        m_changed.notify_all();
    }
}

std::optional<Document> PageFeed::next() {
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [this] { return !m_pages.empty() || m_hasEnded; });
    if (m_pages.empty() && m_failure)
        std::rethrow_exception(m_failure);
    if (m_pages.empty())
        return std::nullopt;
    Document page = std::move(m_pages.front());
    m_pages.pop_front();
    m_changed.notify_all();
    return page;
}

const Document* PageFeed::peek() {
    const std::scoped_lock lock(m_mutex);
    return m_pages.empty() ? nullptr : &m_pages.front();
}

} // namespace umatscope
