#include "gui/panels/ViewPanel.h"

#include "gui/widgets/BusyIndicator.h"

namespace umatscope {
namespace {

constexpr QRgb selectionTint = 0xffff2040;

/// Binary results run from 0 to maxval. The others hold source values, and are shown like the source.
Range resultRange(const Document& document, const ThresholdParams& params) {
    if (!usesMaxval(params.type))
        return document.range;
    const Range held = limits(document.source.depth());
    const double maxval = std::clamp(params.maxval, held.lowest, held.highest);
    return maxval == 0 ? Range{0, 1} : Range{std::min(0.0, maxval), std::max(0.0, maxval)};
}

} // namespace

ViewPanel::ViewPanel(Workbench& workbench) : m_workbench(workbench) {
    auto* busy = new BusyIndicator(this);
    connect(&workbench, &Workbench::activityChanged, busy, [busy, &workbench] { busy->setText(workbench.activity()); });
    connect(&workbench, &Workbench::outcomeChanged, this, &ViewPanel::refresh);
    refresh();
}

void ViewPanel::setMode(ViewMode mode) {
    m_mode = mode;
    refresh();
}

void ViewPanel::setPeeking(bool peeking) {
    if (std::exchange(m_peeking, peeking) != peeking)
        refresh();
}

Scene ViewPanel::sceneFor(ViewMode mode) const {
    const Document& document = m_workbench.document();
    const auto& [picture, report] = m_workbench.outcome();
    const Layer original{document.channel == Channel::Grey ? document.decoded.image : document.source, document.range};
    const Layer result{picture, resultRange(document, report.params)};
    switch (mode) {
    case ViewMode::Result:
        return {result};
    case ViewMode::Split:
        return {result, original};
    case ViewMode::Overlay:
        // TRUNC selects the pixels that it changes, and the other types those that they leave above zero.
        return {{document.source, document.range, picture,
                 report.params.type == ThresholdType::Trunc ? document.source : Image(), selectionTint}};
    case ViewMode::Original:
        break;
    }
    return {original};
}

void ViewPanel::refresh() {
    const ViewMode mode = m_peeking || m_workbench.outcome().picture.empty() ? ViewMode::Original : m_mode;
    setScene(sceneFor(mode));
    if (m_workbench.document().empty())
        setCaption("Open an image with Ctrl+O, or drop one here.");
    else if (mode == ViewMode::Original)
        setCaption("Original");
    else
        setCaption(m_workbench.isStale() ? "Stale: the last good result" : "");
}

} // namespace umatscope
