#pragma once

#include "gui/model/Settings.h"
#include "gui/model/Workbench.h"
#include "gui/window/FileActions.h"

#include <QMainWindow>

class QSplitter;

namespace umatscope {

class Banner;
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
    void connectMessages();
    void showError(const QString& message);
    void showDocument();
    void showRunNotices();

    Settings m_settings;
    Workbench m_workbench;
    FileActions m_files;
    Banner* m_banner;
    ViewPanel* m_view;
    QSplitter* m_columns;
    /// The banner's error is about a run, so the next good run removes it.
    bool m_errorIsOfRun = false;
    bool m_hadDocument = false;
};

} // namespace umatscope
