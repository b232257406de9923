#pragma once

#include "gui/core/Workbench.h"
#include "gui/core/files/Settings.h"
#include "gui/image/files/BatchJob.h"
#include "gui/image/files/FolderWalk.h"
#include "gui/image/files/Saver.h"
#include "gui/program/ProgramPanel.h"

class QMenu;

namespace umatscope {

/// The File menu: opening images and saving results.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Workbench& workbench, Settings& settings, ProgramPanel& program, QWidget* window);

    /// Returns the separator that ends the items for saving.
    QAction* fill(QMenu* menu);
    /// An image, a capture or a record.
    void open(const Path& path);

    /// Shows its progress in a dialog that can cancel it.
    void save(Product product, const Path& path, bool allPages);
    void startBatch(const JobOrder& order);

    void chooseCurveName();
    Saver& saver() { return m_saver; }
    const FolderWalk& folder() const { return m_folder; }

signals:
    /// In the dialog for opening.
    void chosen(const umatscope::Path& path);

    /// For each page of a curve that is being saved. A value that the page lacks is NaN.
    void pageMeasured(int page, double objects, double share);

private:
    void chooseImage();
    void fillRecent(QMenu* menu);
    void fillSamples(QMenu* menu);
    void fillCameras(QMenu* menu);
    void stepThroughPages(int step);
    void chooseResultName();
    void chooseFolder();

    Workbench& m_workbench;
    Settings& m_settings;
    ProgramPanel& m_program;
    QWidget* m_window;
    /// Where the last result went. Results go there again until an image in another folder opens.
    Path m_resultFolder;
    QString m_imageFolder;
    /// Each dialog remembers its own choice.
    SavedBits m_saveBits{};
    SavedBits m_folderBits{};
    /// A save was asked for while its image or page was still being opened.
    bool m_savesOnceOpen = false;
    FolderWalk m_folder{m_workbench};
    Saver m_saver{m_workbench};
};

} // namespace umatscope
