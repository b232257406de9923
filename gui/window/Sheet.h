#pragma once

#include "gui/window/Models.h"

#include <QStackedWidget>

namespace umatscope {

class HistoryPanel;

/// What opens under the picture: the history, the cache or the table of objects.
class Sheet : public QWidget {
    Q_OBJECT

public:
    enum class Page : std::uint8_t { None, History, Cache, Objects };

    Sheet(Models& models, QWidget* objects);

    Page page() const { return m_page; }
    void open(Page page);
    /// For a window with little height to spare.
    void setLow(bool isLow);
    HistoryPanel& history() const { return *m_history; }

signals:
    /// Another page is open, or none. Whoever holds the sheet shows or hides it.
    void turned();

private:
    void limitHeight();

    Page m_page = Page::None;
    bool m_isLow = false;
    HistoryPanel* m_history;
    QList<QAction*> m_titles;
    QWidget* m_heading = new QWidget;
    QStackedWidget* m_pages = new QStackedWidget;
};

} // namespace umatscope
