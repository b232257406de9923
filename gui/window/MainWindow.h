#pragma once

#include "gui/core/Settings.h"
#include "gui/core/Workbench.h"
#include "gui/window/ChainActions.h"
#include "gui/window/FileActions.h"
#include "gui/window/Tabs.h"

#include <QMainWindow>

class QSplitter;

namespace umatscope {

class EditorDock;
class MessagePanel;
class StagePanel;
class StepsPanel;
class ThreshPanel;
class TourPanel;
class ViewActions;
class ViewPanel;

/// Lays the panels out around one Workbench, and remembers that layout.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(const Recipe& recipe, const Storage& storage, const QString& settingsPath);
    ~MainWindow() override;

    /// Shows a file in a window that deletes itself when it is closed.
    static void openAnother(const Path& path);

    void open(const Path& path) { m_files.open(path); }
    Workbench& workbench() { return m_workbench; }
    FileActions& files() { return m_files; }
    ChainActions& chainActions() { return m_chainActions; }
    TabModels& models() { return m_models; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildPanels();
    void buildMenus();
    void restoreLayout();
    void pointAt(const QString& control, const QString& tab);
    void makeRoomForTabs(bool isOpen);
    void showPanels();
    void setPresenting(bool presenting);

    Settings m_settings;
    Workbench m_workbench;
    TabModels m_models;
    FileActions m_files;
    ChainActions m_chainActions{m_workbench, m_models.kernel, this};
    MessagePanel* m_messages;
    ViewPanel* m_view;
    ViewActions* m_viewActions;
    StepsPanel* m_steps;
    StepsPanel* m_cleaning;
    ThreshPanel* m_thresh;
    StagePanel* m_stage;
    TourPanel* m_tour;
    TabDrawer* m_tabs;
    EditorDock* m_editor;
    QSplitter* m_columns;
    QSplitter* m_rows;
    QAction* m_fullScreen = nullptr;
    QToolBar* m_toolBar = nullptr;
    /// By their names in the settings. They are checked while their panel is wanted.
    QMap<QString, QAction*> m_panelActions;
};

} // namespace umatscope
