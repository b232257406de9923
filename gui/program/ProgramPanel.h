#pragma once

#include "gui/core/worker/TaskThread.h"
#include "gui/program/live/LiveProgram.h"

#include <QTemporaryDir>
#include <QWidget>

class QMenu;

namespace umatscope {

class Banner;
class ProgramPages;
class WatchBar;

/// The Program workspace: one watched program or its record, or the offer to open one.
class ProgramPanel : public QWidget {
    Q_OBJECT

public:
    ProgramPanel();
    ~ProgramPanel() override;

    /// A program that was being watched goes on running.
    void adopt(std::unique_ptr<Watch> watch, std::shared_ptr<const RunBefore> before = {});
    void openRecord(const Path& path);
    void askForProgram();
    void fill(QMenu* menu);
    /// Dismisses the messages, and follows the program again. A line with live pictures stays selected.
    void escape();

    /// Null until there is one.
    Watch* watch() { return m_watch.get(); }

    Inspection* inspection() { return m_inspection.get(); }
    LiveProgram* live() { return m_live.get(); }

    /// Runs the program again. `captured` follows.
    void capture(std::size_t launch, const Path& file);
    /// Runs the program again, with that text in it from the start.
    void runWith(const Replacement& replacement);
    /// These work in the background, and end with `said` or an error.
    void saveRecord(const Path& path);
    void saveSnapshot(const Path& path);
    void exportTraceTo(const Path& path);
    void savePicture(const Image& image, const Path& path);
    /// Saves the picture that shows in the temporary folder. `captured` follows.
    void openPicture();

signals:
    /// It has something new to show.
    void wantsAttention();
    void titleChanged();
    /// There is another watch, or this one has news.
    void changed();
    void captured(const umatscope::Path& file);
    void said(const QString& news);

private:
    QWidget* makeOffer();
    QWidget* makeOverview();
    void restart(WatchOrder order);
    void askToSavePicture();
    void askForCapture(std::size_t launch);
    void askForName(const QString& title, const QString& name, void (ProgramPanel::*save)(const Path&));
    void saveInBackground(const Path& path, const std::function<void()>& save);

    std::unique_ptr<Watch> m_watch;
    /// Dialogs start beside the record, or else in the program's folder.
    Path m_dialogFolder;
    std::unique_ptr<Inspection> m_inspection;
    std::unique_ptr<LiveProgram> m_live;
    WatchBar* m_bar = nullptr;
    Banner* m_banner;
    QWidget* m_content;
    /// Those that need a watch.
    QList<QAction*> m_actions;
    ProgramPages* m_pages = nullptr;
    /// It is made for the first picture that is opened.
    std::optional<QTemporaryDir> m_openedPictures;
    int m_openedCount = 0;
    TaskThread m_saving;
};

} // namespace umatscope
