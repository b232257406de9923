#pragma once

#include <QObject>

namespace umatscope {

/// What the window has to tell its user, from whichever part of it.
class Messages : public QObject {
    Q_OBJECT

public:
    /// Something that the user typed or asked for is turned down.
    void refuse(const QString& message) { emit refused(message); }
    /// A file that the user asked for is not written. It stays in sight until it is dismissed, whatever follows.
    void reportLoss(const QString& message) { emit lost(message); }

    /// Something that the user asked for is done.
    void confirm(const QString& message) { emit confirmed(message); }
    /// It is no error, but should stay in sight.
    void notify(const QString& message) { emit noticed(message); }

signals:
    void refused(const QString& message);
    void lost(const QString& message);
    void confirmed(const QString& message);
    void noticed(const QString& message);
};

} // namespace umatscope
