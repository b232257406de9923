#pragma once

#include <QFrame>
#include <QSet>

namespace umatscope {

class Label;

/// Errors and notices in a strip that never blocks the window. It hides while it has nothing to say.
class Banner : public QFrame {
    Q_OBJECT

public:
    Banner();

    /// Replaces the error. An empty text removes it.
    void showError(const QString& text);

    /// It stays beside all others until `dismiss`.
    void addKeptError(const QString& text);

    /// Adds a notice, unless it has been shown since the last `forget`.
    void addNotice(const QString& text);

    /// Takes away a notice that no longer holds, and lets it appear again.
    void withdrawNotice(const QString& text);

    void dismiss();

    /// Dismisses all but the kept errors, and lets earlier notices appear again.
    void forget();

    QString text() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();

    Label* m_label;
    QString m_error;
    QStringList m_keptErrors;
    QStringList m_notices;
    QSet<QString> m_seen;
};

} // namespace umatscope
