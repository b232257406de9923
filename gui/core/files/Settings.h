#pragma once

#include "engine/chain/Storage.h"
#include <QStringList>

namespace umatscope {

enum class Theme : std::uint8_t { System, Light, Dark };

/// What the window remembers between starts. tests/data/stored/README.md describes the file.
class Settings {
public:
    static QString standardPath();

    /// Reads the file. One that is damaged or from a newer version gives the defaults and a notice.
    explicit Settings(QString path);

    /// Never overwrites a newer version's file, and moves a damaged one aside first. Throws Error if it cannot write.
    void save() const;

    const QString& path() const { return m_path; }
    const QString& notice() const { return m_notice; }

    /// Whether there was no file.
    bool isFirstStart() const { return m_isFirstStart; }

    void addRecent(const QString& file);

    QByteArray geometry;
    /// The sheet or the workspace that was open, such as "Cache" or "Kernel".
    QString openTab;
    QString lastFolder;
    QStringList recentFiles;
    QStringList hiddenPanels;
    Theme theme = Theme::Dark;
    bool logarithmicHistogram = false;

private:
    QString m_path;
    QString m_notice;
    bool m_isFirstStart = false;
};

} // namespace umatscope
