#pragma once

#include "gui/model/Workbench.h"

#include <QDialog>

class QToolButton;

namespace umatscope {

/// "Try all": a thumbnail and a value for each automatic method. A click applies one. It deletes itself on closing.
class MethodGallery : public QDialog {
    Q_OBJECT

public:
    MethodGallery(Workbench& workbench, QWidget* parent);

private:
    void fill(const Request& request, const Range& range, const std::vector<std::optional<double>>& values);

    QList<QToolButton*> m_buttons;
};

} // namespace umatscope
