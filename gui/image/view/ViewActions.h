#pragma once

#include "gui/core/files/Settings.h"
#include "gui/image/view/ViewPanel.h"

class QActionGroup;
class QMenu;

namespace umatscope {

/// The View menu, the row of mode buttons, and the keys that show the original or the selected step while they are
/// held.
class ViewActions : public QObject {
    Q_OBJECT

public:
    ViewActions(ViewPanel& view, Workbench& workbench, Settings& settings, QWidget* window);

    void fill(QMenu* menu);
    /// The bar over the picture, which also holds the count of objects.
    QWidget* makeModeBar();
    void setMode(ViewMode mode);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QAction* addMode(ViewMode mode, const QString& text, const QString& help);
    void followChain();
    void offerWhatApplies();
    void fillThemes(QMenu* menu);

    ViewPanel& m_view;
    Workbench& m_workbench;
    Viewer& m_viewer;
    Settings& m_settings;
    QActionGroup* m_modes;
    QAction* m_alone;
    /// For each mode, the action of its button, which is hidden where the mode does not apply.
    QList<QAction*> m_buttons;
};

} // namespace umatscope
