#pragma once

#include "gui/kernel/document/Draft.h"

#include <QLockFile>
#include <QStringList>

#include <memory>
#include <optional>

namespace umatscope {

/// Keeps drafts across a quit or a crash. Each window has its own file, so that none overwrites another's.
class DraftStore {
public:
    explicit DraftStore(QString folder) : m_folder(std::move(folder)) {}

    /// Takes over the newest draft that no running window owns. One that cannot be read stays, and adds a notice.
    /// With a `step`, only a draft of that step counts.
    std::optional<Draft> recover(QStringList& notices, const QString& step = {});

    /// Throws Error if it cannot write.
    void keep(const Draft& draft);
    void discard();

    /// Writes text that is about to be replaced to a new .cl file, and returns its name. Throws Error.
    QString rescue(const QString& text) const;

private:
    bool claim(const QString& file);

    QString m_folder;
    QString m_file;
    std::unique_ptr<QLockFile> m_lock;
};

} // namespace umatscope
