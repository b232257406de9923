#pragma once

#include "gui/core/TaskThread.h"
#include "gui/history/CallList.h"
#include "gui/program/Watch.h"

#include <QMainWindow>
#include <QPointer>

class QLineEdit;
class QTabWidget;

namespace umatscope {

class Banner;
class WatchBar;

/// The window of one watched program, or of its record.
class WatchWindow : public QMainWindow {
    Q_OBJECT
public:
    explicit WatchWindow(std::unique_ptr<Watch> watch);
    ~WatchWindow() override;

    /// Shows a window that deletes itself when it is closed.
    static WatchWindow* open(std::unique_ptr<Watch> watch);
    /// Asks for a program, and opens a window on it.
    static void askForProgram(QWidget* parent, const WatchOrder& suggestion);

    Watch& watch() { return *m_watch; }
    /// Runs the program again. The capture opens in a window of its own once it is saved.
    void capture(std::size_t launch, const Path& file) { restart(m_watch->orderCapturing(launch, file)); }
    /// Both work in the background, and end with a word in the status bar or an error.
    void saveRecord(const Path& path);
    void exportTraceTo(const Path& path);

private:
    void adopt(std::unique_ptr<Watch> watch);
    QWidget* makePages();
    void buildMenus();
    void restart(const WatchOrder& order);
    void askForCapture(std::size_t launch);
    void askForName(const QString& title, const QString& name, void (WatchWindow::*save)(const Path&));
    void saveInBackground(const Path& path, const std::function<void()>& save);

    std::unique_ptr<Watch> m_watch;
    std::unique_ptr<CallList> m_calls;
    WatchBar* m_bar = nullptr;
    Banner* m_banner = nullptr;
    QLineEdit* m_filter = nullptr;
    QPointer<QTabWidget> m_tabs;
    TaskThread m_saving;
};

} // namespace umatscope
