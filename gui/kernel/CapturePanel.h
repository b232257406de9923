#pragma once

#include "gui/core/Workbench.h"
#include "gui/look/Label.h"

class QComboBox;

namespace umatscope {

/// Which buffer of an open capture is shown, and as what. It takes no room without a capture.
class CapturePanel : public QWidget {
    Q_OBJECT
public:
    explicit CapturePanel(Workbench& workbench);

private:
    QString titleOf(const BufferView& view) const;
    void refresh();

    Workbench& m_workbench;
    Label* m_origin = Label::paragraph();
    QComboBox* m_buffer;
    QComboBox* m_depth;
    QComboBox* m_channels;
    Label* m_hint = Label::paragraph("No step and offset follow this argument, so its bytes are only cut into rows.");
};

} // namespace umatscope
