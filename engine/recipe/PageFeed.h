#pragma once

#include "engine/chain/Evaluator.h"
#include "engine/recipe/Document.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace umatscope {

/// The pages or frames of a stack, a video or a camera, from an open one on. Another thread reads them ahead, and has
/// the document's file to itself until `end`.
class PageFeed {
public:
    /// Its functions run on the feed's thread.
    struct Course {
        /// The number of the page that follows the given one, or 0 at the end.
        std::function<int(const Document& page)> pageAfter;
        /// Turns a document to the reading's page. Without it, the page must have the same channel as the first.
        std::function<void(Document& page, const Reading& reading, const std::stop_token& stop, const FrameWish& wish)>
            turn;
        /// Hears that a page has been read, or that the feed has ended.
        std::function<void()> onChange = [] {};
        /// See FrameWish.
        bool isInTurn = true;
        bool takesYuv = false;
        /// At most so many pages wait, beside the one that is being read.
        std::size_t depth = 2;

        /// Every page in order, and at most `count` of them.
        static Course through(int count, bool takesYuv = false);
    };

    PageFeed(Document first, int pagesBack, Course course);

    /// Nothing after the last. It waits for the page, and throws the Error of one that cannot be read.
    std::optional<Document> next();
    /// The page that `next` will give, if it has been read. It stays valid until that call.
    const Document* peek();
    /// Whether `next` would throw.
    bool hasFailed();
    /// What only the end of a video has shown.
    const std::vector<std::string>& lastNotices() const { return m_lastNotices; }
    /// Stops the reading, and waits for that.
    void end() { m_reader = {}; }

    /// For the evaluator's thread, once a run has chosen the device. Later pages are read into that device's pinned
    /// memory, and the upload of the next one starts, so that it goes on beside the kernels.
    void feedBus(Evaluator& evaluator);

private:
    void readAll(Document page, Reading reading, const std::stop_token& stop);

    Course m_course;
    int m_pagesBack;
    ImageShelf m_shelf;
    bool m_isStocked = false;
    std::atomic<bool> m_copiesToShelf = false;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Document> m_pages;
    bool m_hasEnded = false;
    std::exception_ptr m_failure;
    std::vector<std::string> m_lastNotices;
    std::jthread m_reader;
};

} // namespace umatscope
