#pragma once

#include "gui/core/Workbench.h"
#include "gui/image/view/ImageView.h"
#include "gui/look/Label.h"

#include <QStatusBar>
#include <QToolButton>

namespace umatscope {

/// The status bar: the image, the pixel under the cursor, the selected share and the zoom.
class StatusPanel : public QStatusBar {
    Q_OBJECT

public:
    StatusPanel(Workbench& workbench, const ImageView& view);

private:
    Label* addField(const QString& name, const QString& widest);
    void showCursor(QPoint pixel, const PixelValues& values);
    void showZoom();
    QString colourText(QPoint pixel) const;
    void showShare(std::optional<double> share);

    Workbench& m_workbench;
    Label* m_cursor;
    Label* m_share;
    Label* m_zoom;
};

} // namespace umatscope
