#pragma once

#include "engine/capture/BufferView.h"
#include "engine/chain/KernelProblem.h"
#include "engine/userkernel/HelpedKernel.h"

#include <functional>

namespace umatscope {

/// Launches an edit of a capture on changed buffers. Nothing says what a captured kernel may do but that kernel, so a
/// change counts only where the captured kernel bears it.
class CaptureTrials {
public:
    /// The job's trial must be the edited launch.
    explicit CaptureTrials(HelpedKernel& kernel);

    /// False if the capture has no image with a step and an offset, or its kernel does not give the same twice.
    bool canTell() const { return m_canTell; }
    std::vector<KernelProblem> problems();
    /// Gives a job a trial with every image's step one pixel longer, which aligns no vector. A GPU bears that only in a
    /// copy that watches its accesses.
    void misalign(HelperJob& job, bool isEdit) const;

private:
    using Contents = std::vector<std::string>;
    using Change = std::function<void(Capture& launch)>;

    void choose(HelperJob& job, bool isEdit) const;
    /// Empty if the launch crashes.
    Contents contentsAfter(bool isEdit, const Change& change);
    bool showTheSame(const Contents& first, const Contents& second, const BufferView* moved = nullptr) const;
    /// `moved` is where the change leaves an image.
    bool onlyEditMinds(const Change& change, const BufferView* moved = nullptr);
    void addFootprintProblems(std::vector<KernelProblem>& problems, const BufferView& view);

    HelpedKernel& m_kernel;
    const Capture& m_capture;
    Capture m_edit;
    std::vector<BufferView> m_images;
    /// Of the captured kernel and of the edit, with nothing changed.
    std::array<Contents, 2> m_plain;
    bool m_canTell = false;
};

} // namespace umatscope
