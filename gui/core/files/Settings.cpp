#include "gui/core/files/Settings.h"

#include "engine/base/Files.h"
#include "gui/core/Format.h"
#include "gui/core/files/StoredJson.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QStandardPaths>

namespace umatscope {
namespace {

constexpr int settingsVersion = 1;
constexpr int maxRecentFiles = 10;

QStringList themeNames() {
    return {"system", "light", "dark"};
}

/// Qt heeds the variable only on Linux.
QString ourFolder(QStandardPaths::StandardLocation location, const char* variable) {
    const QString given = qEnvironmentVariable(variable);
    return (QDir::isAbsolutePath(given) ? given : QStandardPaths::writableLocation(location)) + "/umatscope";
}

} // namespace

QString Settings::standardPath() {
    return ourFolder(QStandardPaths::GenericConfigLocation, "XDG_CONFIG_HOME") + "/settings.json";
}

Settings::Settings(QString path) : m_path(std::move(path)) {
    const StoredJson stored = StoredJson::read(m_path, settingsVersion);
    if (stored.state == StoredJson::State::Newer)
        m_notice = m_path + " is from a newer UMatScope. It is left intact, and settings are not saved.";
    if (stored.state == StoredJson::State::Damaged)
        m_notice = m_path + " is damaged, so the defaults apply. It will be kept with the suffix .damaged.";
    const QJsonObject& json = stored.object;
    const auto bytes = [&](const char* key) { return QByteArray::fromBase64(json[key].toString().toLatin1()); };
    geometry = bytes("geometry");
    openTab = json["open_tab"].toString();
    lastFolder = json["last_folder"].toString();
    logarithmicHistogram = json["logarithmic_histogram"].toBool();
    // Version 0.2 had an editor beside the picture where there is now a workspace.
    if (json["editor_beside_picture"].toBool())
        openTab = "Kernel";
    m_isFirstStart = stored.state == StoredJson::State::Missing;
    recentFiles = json["recent_files"].toVariant().toStringList();
    hiddenPanels = json["hidden_panels"].toVariant().toStringList();
    if (const qsizetype named = themeNames().indexOf(json["theme"].toString()); named >= 0)
        theme = static_cast<Theme>(named);
}

void Settings::save() const {
    // Another program may have written the file since it was read.
    const StoredJson::State state = StoredJson::read(m_path, settingsVersion).state;
    if (state == StoredJson::State::Newer)
        return;
    if (state == StoredJson::State::Damaged)
        setAside(m_path.toStdString(), "damaged");
    const auto text = [](const QByteArray& bytes) { return QString::fromLatin1(bytes.toBase64()); };
    const QJsonObject json{{"geometry", text(geometry)},
                           {"open_tab", openTab},
                           {"last_folder", lastFolder},
                           {"logarithmic_histogram", logarithmicHistogram},
                           {"recent_files", QJsonArray::fromStringList(recentFiles)},
                           {"hidden_panels", QJsonArray::fromStringList(hiddenPanels)},
                           {"theme", themeNames().at(static_cast<int>(theme))}};
    StoredJson::write(m_path, settingsVersion, json);
}

void Settings::addRecent(const QString& file) {
    recentFiles.removeAll(file);
    recentFiles.prepend(file);
    recentFiles = recentFiles.mid(0, maxRecentFiles);
    lastFolder = pathText(realPath(toPath(file).parent_path()));
}

} // namespace umatscope
