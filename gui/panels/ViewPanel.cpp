#include "gui/panels/ViewPanel.h"

#include "gui/widgets/BusyIndicator.h"

namespace umatscope {
namespace {

constexpr QRgb selectionTint = 0xffff2040;
constexpr QRgb differenceTint = 0xffff00ff;

} // namespace

ViewPanel::ViewPanel(Workbench& workbench) : m_workbench(workbench) {
    auto* busy = new BusyIndicator(this);
    connect(&workbench, &Workbench::activityChanged, busy, [busy, &workbench] { busy->setText(workbench.activity()); });
    connect(&workbench, &Workbench::outcomeChanged, this, &ViewPanel::refresh);
    connect(&workbench, &Workbench::recipeChanged, this, [this] {
        const Recipe& recipe = m_workbench.recipe();
        setRegion(recipe.isLocal ? std::nullopt : recipe.region);
    });
    connect(this, &ImageView::regionMarked, this, [this](const std::optional<Rect>& region) {
        if (m_workbench.recipe().isLocal) {
            setRegion({});
            return;
        }
        m_workbench.edit([&](Recipe& recipe) { recipe.region = region; });
        if (region && m_workbench.recipe().method == nullptr)
            emit m_workbench.confirmed(
                "The histogram shows the region. Choose a method, such as Otsu, to let it set thresh.");
    });
    refresh();
}

void ViewPanel::setMode(ViewMode mode) {
    m_mode = mode;
    m_workbench.setWantsReference(mode == ViewMode::Difference);
    refresh();
}

void ViewPanel::setPeeking(bool peeking) {
    if (std::exchange(m_peeking, peeking) != peeking)
        refresh();
}

Scene ViewPanel::sceneFor(ViewMode mode) const {
    const Document& document = m_workbench.document();
    const auto& [picture, report, reference] = m_workbench.outcome();
    const Layer original{document.channel == Channel::Grey ? document.decoded.image : document.source, document.range};
    const Layer result = resultLayer(picture, report.params, document.range);
    switch (mode) {
    case ViewMode::Result:
        return {result};
    case ViewMode::Split:
        return {result, original};
    case ViewMode::Overlay:
        // TRUNC selects the pixels that it changes, and the other types those that they leave above zero.
        return {{document.source, document.range, picture,
                 report.params.type == ThresholdType::Trunc ? document.source : Image(), selectionTint}};
    case ViewMode::Difference:
        return {{picture, result.range, reference.empty() ? Image() : picture, reference, differenceTint}};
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
    else if (m_workbench.isStale())
        setCaption("Stale: the last good result");
    else if (mode == ViewMode::Difference)
        setCaption(m_workbench.recipe().kernel ? "Magenta: pixels unlike the host version"
                                               : "Only an edited kernel is compared with the host version");
    else
        setCaption({});
}

} // namespace umatscope
