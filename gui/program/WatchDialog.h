#pragma once

#include "engine/watch/WatchFolder.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;

namespace umatscope {

/// Asks which program to watch.
class WatchDialog : public QDialog {
    Q_OBJECT
public:
    WatchDialog(const WatchOrder& suggestion, QWidget* parent);

    WatchOrder order() const;

private:
    QLineEdit* m_command;
    QLineEdit* m_folder;
    QCheckBox* m_emptiesCache;
    QCheckBox* m_comparesWithMat;
};

} // namespace umatscope
