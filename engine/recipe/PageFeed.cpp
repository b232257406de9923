#include "engine/recipe/PageFeed.h"
#include "engine/base/Stopwatch.h"

namespace umatscope {

namespace {

/// Larger pages are read only one ahead, and would take too much pinned memory.
constexpr std::size_t mostSmallBytes = std::size_t{64} << 20;

} // namespace

PageFeed::Course PageFeed::Course::through(int count, bool takesYuv) {
    return {.pageAfter =
                [left = count](const Document& page) mutable {
                    return --left > 0 && (page.isFootage() || page.page < page.decoded.pages) ? page.page + 1 : 0;
                },
            .takesYuv = takesYuv};
}

PageFeed::PageFeed(Document first, int pagesBack, Course course)
    : m_course(std::move(course)), m_pagesBack(pagesBack), m_pages{first} {
    m_course.takesYuv = m_course.takesYuv && !first.within && first.otherChannels.empty();
    Reading reading{first.page, first.channel, first.band, first.noData, pagesBack, first.within, first.pixelSize};
    for (const auto& [name, channel] : first.otherChannels)
        reading.measured.push_back(name);
    m_reader = std::jthread([this, page = std::move(first), reading](const std::stop_token& stop) mutable {
        std::exception_ptr failure;
        try {
            readAll(std::move(page), reading, stop);
        } catch (...) {
            failure = std::current_exception();
        }
        const std::scoped_lock lock(m_mutex);
        m_failure = failure;
        m_hasEnded = true;
        m_changed.notify_all();
        m_course.onChange();
    });
}

void PageFeed::readAll(Document page, Reading reading, const std::stop_token& stop) {
    const FrameWish wish{m_course.isInTurn, m_course.takesYuv, &m_shelf};
    const std::size_t room = page.shape().bytes() <= mostSmallBytes ? m_course.depth : 1;
    for (;;) {
        // A feed in turn knows its end at once, where any other chooses each page as late as it can.
        reading.page = wish.isInTurn ? m_course.pageAfter(page) : 1;
        if (std::unique_lock lock(m_mutex); reading.page == 0 || !m_changed.wait(lock, stop, [&] {
                return m_pages.size() < room;
            }) || stop.stop_requested())
            return;
        if (!wish.isInTurn)
            reading.page = m_course.pageAfter(page);

        const Stopwatch stopwatch;
        if (m_course.turn) {
            m_course.turn(page, reading, stop, wish);
        } else if (const Channel channel = page.decode(reading, stop, wish); page.decoded.hasPicture()) {
            page.select(channel, reading);
        } else {
            m_lastNotices = page.decoded.notices;
            return;
        }
        if (Source& source = page.source; m_copiesToShelf && !source.coded) {
            const Image pinned = m_shelf.holding(source.image);
            source.original = source.original.isSame(source.image) ? pinned : source.original;
            source.image = pinned;
        }
        page.readingMs = stopwatch.ms();

        const std::scoped_lock lock(m_mutex);
        m_pages.push_back(page);
        m_changed.notify_all();
        m_course.onChange();
    }
}

bool PageFeed::hasFailed() {
    const std::scoped_lock lock(m_mutex);
    return m_pages.empty() && m_failure;
}

void PageFeed::feedBus(Evaluator& evaluator) {
    std::unique_lock lock(m_mutex);
    if (m_pages.empty())
        return;
    const Source next = m_pages.front().source;
    const bool isDecodedInPlace =
        m_pages.front().isFootage() && (next.coded || m_pages.front().decoded.image.channels() == 1);
    lock.unlock();

    const bool isSmall = next.stored().shape().bytes() <= mostSmallBytes;
    if (!std::exchange(m_isStocked, true) && (isDecodedInPlace || isSmall)) {
        // Beside those that wait: the one that is being read, the one that runs, and two that the engine and the feed
        // still hold, each with the pages before it.
        std::vector<Image> blanks(m_course.depth + 4 + m_pagesBack);
        std::ranges::generate(blanks, [&] { return evaluator.blankForUpload(next.stored().shape()); });
        m_shelf.stock(blanks);
        m_copiesToShelf = evaluator.pinsMemory();
    }
    if (isSmall || isDecodedInPlace)
        evaluator.expect(next);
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
