#pragma once

#include "gui/program/calls/CallList.h"
#include "gui/program/calls/CallPictures.h"

class QLineEdit;
class QStackedWidget;

namespace umatscope {

/// The middle of the Program workspace.
class ProgramPages : public QWidget {
    Q_OBJECT

public:
    enum class Page : std::uint8_t { Picture, Lines, Calls, Programs, Console };

    ProgramPages(Inspection& inspection, LiveValues& values);
    ~ProgramPages() override;

    Page page() const;
    void open(Page page);
    void focusFilter();
    CallPictures& pictures() const { return *m_pictures; }

private:
    QWidget* makeCallsPage(Watch& watch);

    CallList m_calls;
    CallPictures* m_pictures;
    QLineEdit* m_filter;
    QStackedWidget* m_pages;
    QList<QAction*> m_titles;
};

} // namespace umatscope
