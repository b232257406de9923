#include "gui/kernel/document/DraftStore.h"

#include "gui/core/Format.h"
#include "gui/core/files/StoredJson.h"

#include <QDateTime>
#include <QDir>
#include <QUuid>

namespace umatscope {
namespace {

constexpr int draftVersion = 1;

QString freshName(const QString& prefix, const QString& extension) {
    return prefix + QDateTime::currentDateTime().toString("-yyyyMMdd-hhmmss-") +
           QUuid::createUuid().toString(QUuid::Id128).left(6) + extension;
}

} // namespace

bool DraftStore::claim(const QString& file) {
    auto lock = std::make_unique<QLockFile>(file + ".lock");
    // Age says nothing here: a lock is stale only if its process is gone.
    lock->setStaleLockTime(0);
    if (!lock->tryLock() && lock->error() == QLockFile::LockFailedError)
        return false;
    m_file = file;
    m_lock = std::move(lock);
    return true;
}

std::optional<Draft> DraftStore::recover(QStringList& notices, const QString& step) {
    for (const QFileInfo& file : QDir(m_folder).entryInfoList({"draft-*.json"}, QDir::Files, QDir::Time)) {
        const StoredJson stored = StoredJson::read(file.filePath(), draftVersion);
        const QJsonObject& json = stored.object;
        if (stored.state == StoredJson::State::Missing)
            continue;
        if (!json["text"].isString())
            notices << "The kernel draft " + file.filePath() +
                           (stored.state == StoredJson::State::Newer ? " is from a newer UMatScope" : " is damaged") +
                           ". It is left intact.";
        else if ((step.isEmpty() || json["step"] == step) && claim(file.filePath()))
            return Draft{json["text"].toString(),
                         json["options"].toString(),
                         json["path"].toString(),
                         json["saved_text"].toString(),
                         json["entry"].toString(),
                         json["place"] == "before"  ? Stage::Prepare
                         : json["place"] == "after" ? Stage::Clean
                                                    : Stage::Select,
                         json["step"].toString()};
    }
    return std::nullopt;
}

void DraftStore::keep(const Draft& draft) {
    QDir().mkpath(m_folder);
    if (m_file.isEmpty())
        claim(QDir(m_folder).filePath(freshName("draft", ".json")));
    StoredJson::write(m_file, draftVersion,
                      {{"text", draft.text},
                       {"options", draft.options},
                       {"path", draft.path},
                       {"saved_text", draft.savedText},
                       {"entry", draft.entry},
                       {"step", draft.step},
                       {"place", draft.place == Stage::Prepare ? "before"
                                 : draft.place == Stage::Clean ? "after"
                                                               : "instead"}});
}

void DraftStore::discard() {
    if (!m_file.isEmpty())
        QFile::remove(std::exchange(m_file, {}));
    m_lock.reset();
}

QString DraftStore::rescue(const QString& text) const {
    QDir().mkpath(m_folder);
    QString path = QDir(m_folder).filePath(freshName("replaced", ".cl"));
    saveAtomically(toPath(path), text.toStdString());
    return path;
}

} // namespace umatscope
