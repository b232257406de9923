#pragma once

#include "gui/model/Workbench.h"
#include "gui/view/ImageView.h"
#include "gui/widgets/Label.h"

#include <QStatusBar>

namespace umatscope {

/// The status bar: the image, the pixel under the cursor, the share above thresh and the zoom.
class StatusPanel : public QStatusBar {
    Q_OBJECT

public:
    StatusPanel(Workbench& workbench, const ImageView& view);

private:
    Label* addField(const QString& name, const QString& widest);
    void showDocument();
    void showCursor();
    void showZoom();
    void countShare();
    void showShare(std::size_t above);

    Workbench& m_workbench;
    const ImageView& m_view;
    Label* m_image;
    Label* m_cursor;
    Label* m_share;
    Label* m_zoom;
    TaskThread m_counter;
};

} // namespace umatscope
