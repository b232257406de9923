#pragma once

#include "gui/model/Settings.h"
#include "gui/model/Workbench.h"

class QMenu;

namespace umatscope {

/// The File menu: opening images and saving results.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Workbench& workbench, Settings& settings, QWidget* window);

    /// Lets a save that is under way finish.
    ~FileActions() override;

    void fill(QMenu* menu);

    /// Saves in the background, once the result has caught up with the controls.
    void saveResult(const QString& path);

    /// Whether a save still waits for its result or is being written.
    bool isSaving() const { return !m_waitingSave.isEmpty() || m_runningSaves > 0; }

signals:
    void saved();

private:
    void chooseImage();
    void fillRecent(QMenu* menu);
    void stepThroughFolder(int step);
    void stepThroughPages(int step);
    void chooseResultName();
    void startWaitingSave();
    void finishSave(const QString& path, const std::optional<Failure>& failure);

    Workbench& m_workbench;
    Settings& m_settings;
    QWidget* m_window;
    QString m_resultFolder;
    QString m_waitingSave;
    int m_runningSaves = 0;
    TaskThread m_saver;
};

} // namespace umatscope
