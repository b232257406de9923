#pragma once

#include "gui/kernel/CodeEditor.h"
#include "gui/look/WidgetMakers.h"
#include "gui/program/Watch.h"

#include <QSplitter>

namespace umatscope {

/// The Cache table of a watched program: each program that it built, with its source and its build log.
class WatchedCachePanel : public QSplitter {
    Q_OBJECT
public:
    explicit WatchedCachePanel(Watch& watch);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void fillTable();
    void followSelection();
    void showProgram();

    Watch& m_watch;
    QTreeWidget* m_table;
    CodeEditor* m_source = new CodeEditor;
    QPlainTextEdit* m_log = makeTextPage("Program build log");
};

} // namespace umatscope
