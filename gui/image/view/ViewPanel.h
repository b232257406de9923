#pragma once

#include "gui/core/Workbench.h"
#include "gui/image/view/ImageView.h"

namespace umatscope {

/// The image view, with the workbench's caption, region and busy indicator.
class ViewPanel : public ImageView {
    Q_OBJECT

public:
    explicit ViewPanel(Workbench& workbench);

private:
    bool takesRegion() const { return m_workbench.chain().selector().operation->find(key::region) != nullptr; }
    void takeRegion(const std::optional<Rect>& region);
    void takeClick(QPoint pixel);
    void showPick();
    QString caption() const;

    Workbench& m_workbench;
};

} // namespace umatscope
