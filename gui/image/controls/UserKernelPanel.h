#pragma once

#include "gui/core/Workbench.h"
#include "gui/image/controls/UserKernelControls.h"

namespace umatscope {

/// The controls of the user's kernel in one step of the chain. They stay while an edit of it fails.
class UserKernelPanel : public UserKernelControls {
    Q_OBJECT
public:
    /// `index` counts within the list of that stage, and means nothing for the selector.
    UserKernelPanel(Workbench& workbench, Stage stage, std::size_t index);

    void refresh();
    /// Gives a further source the image in that file.
    void setSource(const std::string& name, const Path& path);

private:
    std::optional<std::size_t> placeInChain() const;

    Workbench& m_workbench;
    Stage m_stage;
    std::size_t m_index;
    std::shared_ptr<const StepDetails> m_latest;
};

} // namespace umatscope
