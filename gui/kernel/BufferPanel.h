#pragma once

#include "engine/userkernel/UserKernelRun.h"

#include <QWidget>

class QComboBox;

namespace umatscope {

class BufferTable;
class BufferPlot;

/// What a kernel has left in its buffers of results, as a table beside a plot. A click on the plot finds its row.
class BufferPanel : public QWidget {
public:
    BufferPanel();

    /// There must be at least one.
    void display(const std::shared_ptr<const std::vector<ResultBuffer>>& buffers);

private:
    void showChosen();

    std::shared_ptr<const std::vector<ResultBuffer>> m_buffers;
    QComboBox* m_choice;
    BufferTable* m_table;
    BufferPlot* m_plot;
};

} // namespace umatscope
