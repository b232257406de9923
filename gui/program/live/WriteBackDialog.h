#pragma once

#include "gui/program/live/WriteBack.h"

#include <QDialog>

namespace umatscope {

/// Shows the lines that would change, and writes them or copies those that cannot be written.
class WriteBackDialog : public QDialog {
public:
    WriteBackDialog(WriteBack& writeBack, const WritePlan& plan, QWidget* parent);
};

} // namespace umatscope
