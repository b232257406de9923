#pragma once

#include "gui/model/Methods.h"

#include <QDialog>

class QToolButton;

namespace umatscope {

/// "Try all": a thumbnail and a value for each automatic method. A click applies one. It deletes itself on closing.
class MethodGallery : public QDialog {
    Q_OBJECT

public:
    MethodGallery(Workbench& workbench, QWidget* parent);

private:
    QToolButton* makeTile(Workbench& workbench, const Method& method);
};

} // namespace umatscope
