#pragma once

#include "gui/model/Settings.h"
#include "gui/model/Workbench.h"
#include "gui/window/FileActions.h"

#include <QMainWindow>

class QSplitter;

namespace umatscope {

class MessagePanel;
class StagePanel;
class ThreshPanel;
class ViewActions;
class ViewPanel;

/// Lays the panels out around one Workbench, and remembers that layout.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(const Recipe& recipe, const Storage& storage, const QString& settingsPath);
    ~MainWindow() override;

    void open(const QString& path) { m_workbench.open(path); }
    Workbench& workbench() { return m_workbench; }
    FileActions& files() { return m_files; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildPanels();
    void buildMenus();
    void restoreLayout();
    void setPresenting(bool presenting);

    Settings m_settings;
    Workbench m_workbench;
    FileActions m_files;
    MessagePanel* m_messages;
    ViewPanel* m_view;
    ViewActions* m_viewActions;
    ThreshPanel* m_thresh;
    StagePanel* m_stage;
    QSplitter* m_columns;
    QAction* m_fullScreen = nullptr;
};

} // namespace umatscope
