#pragma once

#include "engine/recipe/Document.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace umatscope {

/// The pages of a document's file from that one on, in order. Another thread reads a few ahead.
class PageFeed {
public:
    /// At most so many pages wait, beside the one that is being read.
    static constexpr std::size_t depth = 2;

    /// It gives at most `count` pages. With `takesYuv`, a video's colours may be left to the device.
    PageFeed(Document first, int pagesBack, int count = INT_MAX, bool takesYuv = false);

    /// Nothing after the last. Throws the Error of a page that cannot be read, once its turn has come.
    std::optional<Document> next();
    /// The page that `next` will give, if it has been read. It stays valid until that call.
    const Document* peek();
    /// Later frames are read into these images.
    void stock(const std::vector<Image>& images) { m_shelf.stock(images); }
    /// What only the end of a video has shown.
    const std::vector<std::string>& lastNotices() const { return m_lastNotices; }

private:
    void readAll(Document page, Reading reading, int count, const std::stop_token& stop);

    ImageShelf m_shelf;
    FrameWish m_wish;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Document> m_pages;
    bool m_hasEnded = false;
    std::exception_ptr m_failure;
    std::vector<std::string> m_lastNotices;
    std::jthread m_reader;
};

} // namespace umatscope
