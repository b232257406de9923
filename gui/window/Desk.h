#pragma once

#include "gui/image/play/StackBar.h"
#include "gui/image/strip/StepActions.h"
#include "gui/image/view/ViewActions.h"
#include "gui/program/ProgramPanel.h"
#include "gui/window/Models.h"
#include "gui/window/Sheet.h"

#include <QGridLayout>

namespace umatscope {

class KernelPanel;
class MessagePanel;
class ObjectsPanel;
class ThreshPanel;
class TourPanel;

enum class Workspace : std::uint8_t { Image, Kernel, Tune, Race, Program };

QStringList workspaceTitles();

/// All panels of the window, each in its place for the workspace that is open.
class Desk : public QWidget {
    Q_OBJECT

public:
    /// The parts that the user can fold away.
    struct Folds {
        bool showsControls = true;
        bool showsStrip = true;
        bool showsCall = true;
        /// The editor needs the room, so there the call waits until it is asked for.
        bool showsCallBesideEditor = false;
        /// In full screen, large figures take the place of the call.
        bool isPresenting = false;
    };

    Desk(Models& models, Settings& settings, QWidget* window);

    Workspace workspace() const { return m_workspace; }
    void open(Workspace workspace);
    /// In the Image workspace. The Objects page comes with its card, which it adds if need be.
    void openSheet(Sheet::Page page);
    void setFolds(const Folds& folds);
    /// Opens a sheet or a workspace by its title in the settings and the tour. Any other title closes the sheet.
    void openTitled(const QString& title);
    QString openTitle() const;

    KernelPanel& editor() const { return *m_editor; }
    Sheet& sheet() const { return *m_sheet; }
    ViewPanel& view() const { return *m_view; }
    ViewActions& viewActions() const { return *m_viewActions; }
    StepActions& stepActions() const { return *m_stepActions; }
    ProgramPanel& program() const { return *m_program; }
    MessagePanel& messages() const { return *m_messages; }
    TourPanel& tour() const { return *m_tour; }
    ThreshPanel& thresh() const { return *m_thresh; }
    ObjectsPanel& objects() const { return *m_objects; }
    StackBar& stackBar() const { return *m_stackBar; }

signals:
    void workspaceChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeControls();
    QWidget* makeCall();
    void followSelection();
    void focusSelectedStep();
    void arrange();

    Models& m_models;
    Workbench& m_workbench;
    Workspace m_workspace = Workspace::Image;
    Folds m_folds;
    MessagePanel* m_messages;
    ViewPanel* m_view;
    ViewActions* m_viewActions;
    StepActions* m_stepActions;
    ThreshPanel* m_thresh;
    ObjectsPanel* m_objects;
    TourPanel* m_tour;
    StackBar* m_stackBar = new StackBar(m_workbench);
    Sheet* m_sheet;
    ProgramPanel* m_program = new ProgramPanel;
    KernelPanel* m_editor;
    QGridLayout* m_grid = new QGridLayout(this);
    QWidget* m_controls = nullptr;
    QWidget* m_strideChart = nullptr;
    QWidget* m_leftRule = nullptr;
    QWidget* m_picture = nullptr;
    QWidget* m_arguments = nullptr;
    QWidget* m_tuner = nullptr;
    QWidget* m_race = nullptr;
    QWidget* m_middle = nullptr;
    QWidget* m_call = nullptr;
    QWidget* m_stage = nullptr;
    QWidget* m_strip = nullptr;
    QWidget* m_cards = nullptr;
};

} // namespace umatscope
