#pragma once

#include "gui/model/Workbench.h"
#include "gui/view/ImageView.h"

namespace umatscope {

enum class ViewMode : std::uint8_t { Result, Original, Overlay, Split, Difference };

/// The image view, fed from the workbench in the chosen mode.
class ViewPanel : public ImageView {
    Q_OBJECT

public:
    explicit ViewPanel(Workbench& workbench);

    void setMode(ViewMode mode);

    /// While set, the original is shown whatever the mode.
    void setPeeking(bool peeking);

private:
    Scene sceneFor(ViewMode mode) const;
    void refresh();

    Workbench& m_workbench;
    ViewMode m_mode = ViewMode::Result;
    bool m_peeking = false;
};

} // namespace umatscope
