#pragma once

#include <QFileSystemWatcher>
#include <QTimer>

#include <functional>

namespace umatscope {

/// Notices when another program may have saved a file.
class FileFollower {
public:
    /// `onChange` is called only while the file exists.
    explicit FileFollower(const std::function<void()>& onChange);

    /// An empty path ends the watch.
    void follow(const QString& path);

private:
    QString m_path;
    QFileSystemWatcher m_watcher;
    /// Another editor's save is several events, and the file is whole only after the last.
    QTimer m_settleTimer;
};

} // namespace umatscope
