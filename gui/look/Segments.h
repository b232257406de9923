#pragma once

#include <QWidget>

namespace umatscope {

/// Buttons for checkable actions, side by side on one plate. A button shows while its action is visible.
class Segments : public QWidget {
public:
    /// A button's accessible name is `verb` and its action's text.
    Segments(const QList<QAction*>& actions, const QString& verb, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace umatscope
