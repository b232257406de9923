#include "gui/core/files/StoredJson.h"

#include "engine/base/Files.h"
#include "gui/core/Format.h"

#include <QDir>
#include <QJsonDocument>

namespace umatscope {

StoredJson StoredJson::read(const QString& path, int newestVersion) {
    if (!QFile::exists(path))
        return {};
    const QJsonObject object =
        QJsonDocument::fromJson(QByteArray::fromStdString(readFile(path.toStdString()).value_or(""))).object();
    const int version = object["format"].toInt();
    if (version < 1)
        return {State::Damaged};
    return version > newestVersion ? StoredJson{State::Newer} : StoredJson{State::Usable, object};
}

void StoredJson::write(const QString& path, int version, QJsonObject object) {
    object["format"] = version;
    QFileInfo(path).dir().mkpath(".");
    saveAtomically(toPath(path), QJsonDocument(object).toJson().toStdString());
}

} // namespace umatscope
