#include "gui/kernel/document/FileFollower.h"

#include <QFileInfo>

namespace umatscope {

FileFollower::FileFollower(const std::function<void()>& onChange) {
    m_settleTimer.setSingleShot(true);
    m_settleTimer.setInterval(150);
    for (const auto signal : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged})
        QObject::connect(&m_watcher, signal, &m_settleTimer, qOverload<>(&QTimer::start));
    m_settleTimer.callOnTimeout([this, onChange] {
        follow(m_path);
        if (QFileInfo::exists(m_path))
            onChange();
    });
}

/// The folder is watched too, because a save by rename ends the watch on the file.
void FileFollower::follow(const QString& path) {
    m_path = path;
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    if (path.isEmpty())
        return;
    for (const QString& target : {path, QFileInfo(path).absolutePath()}) {
        if (QFileInfo::exists(target))
            m_watcher.addPath(target);
    }
}

} // namespace umatscope
