#pragma once

#include <QWidget>

class QStackedWidget;
class QTabBar;
class QToolButton;

namespace umatscope {

/// Tabs that take only the height of their bar until one is clicked.
class TabDrawer : public QWidget {
    Q_OBJECT

public:
    /// `beside` fills the bar's spare width.
    explicit TabDrawer(QWidget* beside);

    void addPage(const QString& title, QWidget* page);
    QStringList titles() const;

    /// The title of the page that shows, or empty while the drawer is closed. An unknown title closes it.
    QString openTitle() const;
    void open(const QString& title);

    /// Opens a page, or closes the drawer if that page shows already.
    void toggle(const QString& title) { open(title == openTitle() ? QString() : title); }

signals:
    /// It has opened or closed, and so wants another height.
    void toggled(bool isOpen);
    void opened(const QString& title);

private:
    QTabBar* m_bar;
    QToolButton* m_arrow;
    QStackedWidget* m_pages;
};

} // namespace umatscope
