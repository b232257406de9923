#pragma once

#include "gui/core/Workbench.h"

#include <QComboBox>
#include <QLineEdit>
#include <QMenu>

namespace umatscope {

/// What counts as an object, and what is measured of it.
class MeasureControls : public QWidget {
    Q_OBJECT

public:
    explicit MeasureControls(Workbench& workbench);

private:
    void fillMenu(QMenu* menu);
    void offer(QMenu* menu, std::string_view option, const QString& name, const QString& title);
    QStringList chosenFor(std::string_view option) const;
    void takePixelSize();
    void refresh();

    Workbench& m_workbench;
    QComboBox* m_connectivity = new QComboBox;
    QLineEdit* m_pixelSize = new QLineEdit;
};

} // namespace umatscope
