#pragma once

#include "gui/core/files/Settings.h"
#include "gui/window/Desk.h"
#include "gui/window/LastWork.h"
#include "gui/window/actions/ChainActions.h"
#include "gui/window/actions/FileActions.h"

#include <QMainWindow>

namespace umatscope {

/// The menus and the desk around one Workbench. It remembers its layout.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(const Recipe& recipe, const Storage& storage, const QString& settingsPath);
    ~MainWindow() override;

    void open(const Path& path) { m_files.open(path); }
    /// Opens a file with the window's recipe. Without a file and without a chain, it brings back the last window's
    /// work. From then on, this window's work is kept for the next.
    void start(const Path& input);
    /// For a start on empty caches. It shows the sliders, and neither takes nor replaces the last window's work.
    void beginDemo();
    /// Shows the window, no larger than its screen.
    void showOnScreen();

    Workbench& workbench() { return m_workbench; }
    FileActions& files() { return m_files; }
    ChainActions& chainActions() { return m_chainActions; }
    Models& models() { return m_models; }
    Desk& desk() { return *m_desk; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// Also a kernel or a recipe, for the open image.
    void openAnyKind(const Path& path);
    /// The very first start has a hint.
    void openSample();
    void buildWorkspaces();
    void buildMenus();
    void fillViewMenu(QMenu* view);
    void followWorkspace();
    void followDocument();
    void showTitle();
    void pointAt(const QString& control, const QString& place);
    void applyFolds();

    Settings m_settings;
    Workbench m_workbench;
    Models m_models;
    Desk* m_desk;
    FileActions m_files;
    ChainActions m_chainActions{m_workbench, m_models.kernel, this};
    LastWork m_lastWork;
    bool m_isDemo = false;
    QList<QAction*> m_workspaces;
    QAction* m_callBesideEditor = nullptr;
    QAction* m_fullScreen = nullptr;
    /// By their names in the settings. They are checked while their part of the desk is wanted.
    QMap<QString, QAction*> m_foldActions;
    QMenu* m_programMenu = nullptr;
    QList<QMenu*> m_chainMenus;
    /// The actions of the other menus whose keys the Program menu has too.
    std::map<QAction*, QList<QKeySequence>> m_actionsWithProgramKeys;
    QWidget* m_device = nullptr;
};

} // namespace umatscope
