#pragma once

#include <QToolButton>
#include <QWidget>

namespace umatscope {

/// Buttons for checkable actions, side by side on one plate. A button shows while its action is visible. Where they
/// have no room, one button with a menu takes their place.
class Segments : public QWidget {
public:
    /// A button's accessible name is `verb` and its action's text.
    Segments(const QList<QAction*>& actions, const QString& verb, QWidget* parent = nullptr);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Of the buttons of the visible actions together.
    int widthOfButtons(QSize (QWidget::*hint)() const) const;
    void arrange();

    QList<QToolButton*> m_buttons;
    QToolButton* m_folded;
};

} // namespace umatscope
