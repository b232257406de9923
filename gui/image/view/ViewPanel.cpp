#include "gui/image/view/ViewPanel.h"

#include "engine/ops/Presentation.h"
#include "engine/ops/objects/Objects.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/image/view/AreaPen.h"
#include "gui/look/BusyIndicator.h"

namespace umatscope {

ViewPanel::ViewPanel(Workbench& workbench) : ImageView(workbench.viewer()), m_workbench(workbench) {
    auto* busy = new BusyIndicator(this);
    connect(&workbench, &Workbench::activityChanged, busy, [busy, &workbench] { busy->setText(workbench.activity()); });
    connect(&workbench.viewer(), &Viewer::changed, this, [this] { setCaption(caption()); });
    connect(&workbench, &Workbench::recipeChanged, this,
            [this] { setRegion(takesRegion() ? m_workbench.recipe().options().find(key::region) : std::nullopt); });
    connect(&workbench, &Workbench::selectionChanged, this, [this] { setCaption(caption()); });
    connect(this, &ImageView::regionMarked, this, &ViewPanel::takeRegion);
    connect(this, &ImageView::clicked, this, &ViewPanel::takeClick);
    connect(&workbench.objects(), &ObjectList::pickChanged, this, &ViewPanel::showPick);
    new AreaPen(workbench, this);
    setCaption(caption());
}

void ViewPanel::takeRegion(const std::optional<Rect>& region) {
    if (!takesRegion()) {
        setRegion({});
        return;
    }
    m_workbench.set(key::region, region ? Value(*region) : Value());
    if (region && m_workbench.chain().chooser() == nullptr)
        m_workbench.messages().confirm(
            "The histogram shows the region. Choose a method, such as Otsu, to let it set thresh.");
}

/// Where objects are painted, a click is meant for them and not for a colour.
void ViewPanel::takeClick(QPoint pixel) {
    const Image& image = m_workbench.document().decoded.image;
    const auto pick = presentationOf(*m_workbench.chain().selector().operation).pick;
    if (pick != nullptr && m_workbench.viewer().mode() < ViewMode::Objects && image.channels() >= 3 &&
        image.depth() == Depth::U8) {
        m_workbench.edit(
            [&](Recipe& recipe) { recipe.chain.selector().values.take(pick(image.pixel(pixel.x(), pixel.y()))); });
    } else if (m_workbench.objects().table()) {
        m_workbench.objects().pickAt(pixel);
    }
}

void ViewPanel::showPick() {
    const ObjectList& objects = m_workbench.objects();
    if (objects.picked() == 0) {
        setHighlight({}, {});
        return;
    }
    const Object object = objectAt(*objects.table(), objects.picked() - 1);
    setHighlight(object.box, QString("Object %1: ").arg(objects.picked()) + countText(object.area, "pixel") +
                                 ", mean " + roundedText(object.mean, 5));
}

QString ViewPanel::caption() const {
    const ViewMode mode = m_workbench.viewer().view().mode;
    if (m_workbench.document().empty())
        return "Open an image with Ctrl+O, or drop one here.";
    if (m_workbench.awaitsRun())
        return "This is the buffer before the launch. Ctrl+Enter runs the kernel";
    if (mode == ViewMode::Original)
        return "Original";
    if (m_workbench.viewer().isBehind() && !m_workbench.isSettled())
        return "The view follows once the run has ended";
    if (m_workbench.runs().isStale())
        return "Stale: the run failed, so this is the last good result";
    if (const auto alone = m_workbench.shownAlone())
        return cardTitleOf(m_workbench.chain().row.at(*alone)) + " alone";
    if (const std::string unwritten = m_workbench.report().unwrittenText(); !unwritten.empty())
        return QString::fromStdString("The kernel leaves " + unwritten);
    if (mode != ViewMode::Difference)
        return {};
    if (!m_workbench.runs().outcome().appearance.hasReference && m_workbench.recipe().reference)
        return "The reference has another size or depth than the result";
    if (!m_workbench.runs().outcome().appearance.hasReference)
        return "There is no reference yet. Choose one in the Reference menu";
    if (m_workbench.recipe().reference.truth)
        return "Orange is extra, and blue is missed";
    const QString expected = m_workbench.document().source.capture ? "the capture"
                             : m_workbench.recipe().reference      ? "the reference"
                                                                   : "the host version";
    const std::optional<Comparison>& comparison = m_workbench.report().comparison;
    if (comparison && comparison->difference.pixels == 0)
        return "No pixel differs from " + expected;
    return "Orange is above " + expected + ", blue below";
}

} // namespace umatscope
