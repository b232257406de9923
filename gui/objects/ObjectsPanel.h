#pragma once

#include "gui/core/Workbench.h"
#include "gui/core/worker/TaskThread.h"

#include <QWidget>

class QMenu;
class QPushButton;
class QTableView;

namespace umatscope {

class Label;

/// The measured objects as a table that is linked with the picture, and the controls of their card.
class ObjectsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ObjectsPanel(Workbench& workbench);
    ~ObjectsPanel() override;

    /// For the left side, which takes it over.
    QWidget* controls() const { return m_controls; }

    /// Writes the objects that show as CSV, in the background.
    void exportTo(const Path& path);

signals:
    /// The objects of every page are to go into that file.
    void allPagesWanted(const umatscope::Path& table);
    void saveWanted(umatscope::Product product, const umatscope::Path& path, bool allPages);
    void copyWanted(umatscope::Product product);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void fillMenu(QMenu* menu);
    /// Nothing if the user cancels.
    std::optional<bool> asksForAllPages(const QString& title);
    void chooseExport();
    void choosePictureName(Product product);
    void buildTable();
    void followPick();
    void bringPickIntoView();
    void refresh();

    Workbench& m_workbench;
    QWidget* m_controls = new QWidget;
    Label* m_summary;
    QPushButton* m_export;
    QTableView* m_table;
    bool m_isFollowing = false;
    bool m_isWriting = false;
    TaskThread m_writer;
};

} // namespace umatscope
