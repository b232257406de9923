#pragma once

#include "engine/recipe/Document.h"
#include "engine/recipe/PageFeed.h"
#include "gui/core/Failure.h"
#include "gui/core/worker/TaskThread.h"

namespace umatscope {

/// Opens documents in the background. Each load supersedes the one under way.
class DocumentLoader : public QObject {
    Q_OBJECT

public:
    ~DocumentLoader() override { endFeed(); }

    /// Keeps what `from` has already: its open file, and its decoded page if that is the one wanted.
    /// A channel that the image lacks gives way to grey, with a notice.
    /// A hyperstack that is new opens on its first channel.
    void load(const Document& from, const Reading& reading);

    /// Starts to read the pages behind an open document, one ahead, unless a load is under way. Any load ends that.
    void startFeed(const Document& from, int pagesBack, std::function<int(const Document&)> pageAfter);
    void endFeed();
    std::weak_ptr<PageFeed> feed() const { return m_feed; }
    /// The feed's next page, if it has been read. It stays valid until it is taken or the feed ends.
    const Document* nextPage() const { return m_feed ? m_feed->peek() : nullptr; }
    /// There must be a next page.
    Document takePage() { return m_feed->next().value(); }

    /// What the load under way started from.
    const std::optional<Document>& loading() const { return m_loading; }

    /// The file that was last asked for, even if it failed, so that stepping through a folder gets past a bad one.
    const Path& askedPath() const { return m_askedPath; }

signals:
    void loaded(const umatscope::Document& document);
    /// The feed has a next page.
    void pageRead();
    void failed(const umatscope::Failure& failure);

private:
    void followFeed();

    std::optional<Document> m_loading;
    Path m_askedPath;
    std::shared_ptr<PageFeed> m_feed;
    TaskThread m_thread;
};

} // namespace umatscope
