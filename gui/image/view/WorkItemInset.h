#pragma once

#include "gui/core/Workbench.h"

#include <QWidget>

namespace umatscope {

/// A card in the picture's corner that shows which pixels one work-item of the threshold handles.
class WorkItemInset : public QWidget {
public:
    /// It shows on `view` while one of `controls` has the keyboard or the mouse.
    WorkItemInset(Workbench& workbench, QWidget* view, const QList<QWidget*>& controls);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();

    Workbench& m_workbench;
    QList<QWidget*> m_controls;
    /// The samples across and the rows down.
    QSize m_item;
    QString m_title;
    QString m_explanation;
};

} // namespace umatscope
