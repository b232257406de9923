#include "gui/model/Settings.h"

#include "engine/base/Files.h"
#include "gui/files/ImageWriter.h"

#include <QDir>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>

namespace umatscope {
namespace {

constexpr int formatVersion = 1;
constexpr int maxRecentFiles = 10;

QStringList themeNames() {
    return {"system", "light", "dark"};
}

} // namespace

QString Settings::standardPath() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/umatscope/settings.json";
}

Settings::Settings(QString path) : m_path(std::move(path)) {
    if (!QFile::exists(m_path))
        return;
    const QJsonObject json =
        QJsonDocument::fromJson(QByteArray::fromStdString(readFile(m_path.toStdString()).value_or(""))).object();
    const int version = json["format"].toInt();
    if (version > formatVersion) {
        m_state = FileState::Newer;
        m_notice = m_path + " is from a newer UMatScope. It is left intact, and settings are not saved.";
        return;
    }
    if (version < 1) {
        m_state = FileState::Damaged;
        m_notice = m_path + " is damaged, so the defaults apply. It will be kept with the suffix .damaged.";
        return;
    }
    const auto bytes = [&](const char* key) { return QByteArray::fromBase64(json[key].toString().toLatin1()); };
    geometry = bytes("geometry");
    columns = bytes("columns");
    rows = bytes("rows");
    openTab = json["open_tab"].toString();
    lastFolder = json["last_folder"].toString();
    logarithmicHistogram = json["logarithmic_histogram"].toBool();
    recentFiles = json["recent_files"].toVariant().toStringList();
    theme = static_cast<Theme>(std::max<qsizetype>(0, themeNames().indexOf(json["theme"].toString())));
}

void Settings::save() {
    if (m_state == FileState::Newer)
        return;
    if (m_state == FileState::Damaged)
        setAsideDamaged(m_path.toStdString());
    m_state = FileState::Usable;
    const auto text = [](const QByteArray& bytes) { return QString::fromLatin1(bytes.toBase64()); };
    const QJsonObject json{{"format", formatVersion},
                           {"geometry", text(geometry)},
                           {"columns", text(columns)},
                           {"rows", text(rows)},
                           {"open_tab", openTab},
                           {"last_folder", lastFolder},
                           {"logarithmic_histogram", logarithmicHistogram},
                           {"recent_files", QJsonArray::fromStringList(recentFiles)},
                           {"theme", themeNames().at(static_cast<int>(theme))}};
    QFileInfo(m_path).dir().mkpath(".");
    saveAtomically(m_path, QJsonDocument(json).toJson());
}

void Settings::addRecent(const QString& file) {
    recentFiles.removeAll(file);
    recentFiles.prepend(file);
    recentFiles = recentFiles.mid(0, maxRecentFiles);
    lastFolder = QFileInfo(file).absolutePath();
}

} // namespace umatscope
