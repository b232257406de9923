#pragma once

#include "engine/recipe/Document.h"
#include "gui/core/Failure.h"
#include "gui/core/worker/TaskThread.h"

namespace umatscope {

/// Opens documents in the background. Each load supersedes the one under way.
class DocumentLoader : public QObject {
    Q_OBJECT

public:
    /// Keeps what `from` has already: its open file, and its decoded page if that is the one wanted.
    /// A channel that the image lacks gives way to grey, with a notice.
    /// A hyperstack that is new opens on its first channel.
    void load(const Document& from, const Reading& reading);

    /// Reads another page of an open document, and only hands it to `use`. Any load supersedes it.
    void readAhead(const Document& from, const Reading& reading, const std::function<void(const Document&)>& use);

    /// What the load under way started from.
    const std::optional<Document>& loading() const { return m_loading; }

    /// The file that was last asked for, even if it failed, so that stepping through a folder gets past a bad one.
    const Path& askedPath() const { return m_askedPath; }

signals:
    void loaded(const umatscope::Document& document);
    void failed(const umatscope::Failure& failure);

private:
    void start(const Document& from, const Reading& reading, const std::function<void(const Document&)>& use);

    std::optional<Document> m_loading;
    Path m_askedPath;
    TaskThread m_thread;
};

} // namespace umatscope
