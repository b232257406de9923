#pragma once

#include "gui/cache/CacheControl.h"
#include "gui/look/WidgetMakers.h"

#include <QTimer>

class QProgressBar;

namespace umatscope {

/// The Cache sheet: the table of programs, the selected one's texts, and the switches.
class CachePanel : public QWidget {
    Q_OBJECT

public:
    /// `levels` becomes its last page.
    CachePanel(CacheControl& cache, QWidget* levels);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeToolbar();
    std::string selectedKey() const;
    void fillTable(const std::vector<ProgramInfo>& programs);
    void showSelection();
    void showProgram(const StoredProgram& program);
    void showBuilding(int done, int total);

    CacheControl& m_cache;
    QTreeWidget* m_table;
    QPlainTextEdit* m_source = makeTextPage("Program source");
    QPlainTextEdit* m_log = makeTextPage("Program build log");
    QPlainTextEdit* m_binary = makeTextPage("Program binary");
    QAction* m_evict = nullptr;
    QPushButton* m_buildAhead = nullptr;
    QProgressBar* m_progress;
    /// Listing reads every entry, so it happens only now and then, and only while the sheet shows.
    QTimer m_refresh;
};

} // namespace umatscope
