#pragma once

#include "gui/core/Settings.h"
#include "gui/image/view/ViewPanel.h"

class QActionGroup;
class QMenu;

namespace umatscope {

/// The View menu, the row of mode buttons, and the key that shows the original while it is held.
class ViewActions : public QObject {
    Q_OBJECT

public:
    ViewActions(ViewPanel& view, Workbench& workbench, Settings& settings, QWidget* window);

    void fill(QMenu* menu);
    QWidget* makeModeButtons() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QAction* addMode(ViewMode mode, const QString& text, const QString& help);
    void followChain();
    void fillThemes(QMenu* menu);

    ViewPanel& m_view;
    Workbench& m_workbench;
    Viewer& m_viewer;
    Settings& m_settings;
    QActionGroup* m_modes;
};

} // namespace umatscope
