#include "gui/program/live/MeasureBar.h"

#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"
#include "gui/look/plot/Plot.h"

#include <QBoxLayout>
#include <QPushButton>

namespace umatscope {
namespace {

/// A bar for each of the selected call's latest pictures.
class MeasurePlot : public Plot {
public:
    explicit MeasurePlot(LiveCalls& calls) : m_calls(calls) {
        setAccessibleName("Call over the frames");
        setToolTip(
            "Each bar is a frame: the call's share of set pixels, its mean, or the count of what it found. Click "
            "a bar, or use the arrow keys, to see that frame. A grey bar's picture is no longer kept.");
        setFocusPolicy(Qt::StrongFocus);
        setFixedHeight(34);
    }

protected:
    PlotArea area() const override {
        Range range{HUGE_VAL, -HUGE_VAL};
        for (const Moment* moment : moments())
            range = {std::min(range.lowest, moment->measure.value), std::max(range.highest, moment->measure.value)};
        const double margin = std::max((range.highest - range.lowest) / 4, 1e-9 * std::abs(range.highest) + 1e-12);
        return {QRectF(0, 0, width(), height() - 5),
                {{0, static_cast<double>(barCount())}},
                {range.lowest <= range.highest ? Range{range.lowest - margin, range.highest} : Range{0, 1}}};
    }

    void draw(PlotPainter& painter) const override {
        const Moment* shown = m_calls.shown();
        for (double place = 0; const Moment* moment : moments()) {
            const QRectF bar = painter.bar({place, place + 1}, moment->measure.value,
                                           moment->view.expired() ? ruleOf(palette()) : accentOf(palette()));
            if (shown != nullptr && shown->atMs == moment->atMs)
                painter.fillRect(QRectF(bar.left() - 1, bar.bottom() + 1, bar.width() + 2, 4), palette().windowText());
            ++place;
        }
    }

    void pick(double value) override {
        const std::vector<const Moment*> all = moments();
        if (all.empty())
            return;
        const Profile& profile = m_calls.inspection().profile();
        const auto call =
            m_calls.callOf(*all[std::min(static_cast<std::size_t>(std::max(0.0, value)), all.size() - 1)]);
        // The record can lag behind the newest pictures.
        if (call && LineKey::of(profile.lines()[profile.calls()[*call].line]) == m_calls.selected()->line)
            m_calls.inspection().lookBackAt(*call);
    }

    bool step(int direction) override {
        const std::vector<const Moment*> all = moments();
        if (const Moment* shown = m_calls.shown())
            pick(static_cast<double>(std::ranges::find(all, shown->atMs, &Moment::atMs) - all.begin() + direction));
        return true;
    }

private:
    std::size_t barCount() const { return std::max(1, width() / 3); }

    std::vector<const Moment*> moments() const {
        std::vector<const Moment*> latest;
        const PictureStore::Track* track = m_calls.selected() ? m_calls.pictures().find(*m_calls.selected()) : nullptr;
        const std::size_t count = track != nullptr ? track->history.size() : 0;
        for (std::size_t index = count - std::min(count, barCount()); index < count; ++index)
            latest.push_back(&track->history[index]);
        return latest;
    }

    LiveCalls& m_calls;
};

QString measureText(const CallMeasure& measure) {
    using enum CallMeasure::Kind;
    return measure.kind == SetShare   ? selectedText(measure.value).replace("selected", "set")
           : measure.kind == Mean     ? "mean " + roundedText(measure.value, measure.value < 1000 ? 4 : 5)
           : measure.kind == Outlines ? numberText(measure.value) + " found"
                                      : "";
}

} // namespace

MeasureBar::MeasureBar(LiveValues& values)
    : m_values(values),
      m_hold(makeButton({}, "Give the program the same frame of its video or camera again and again (H).",
                        [this] { toggleHolding(); })),
      m_latest(makeButton("Back to the latest", "Follow the program again (Esc).",
                          [this] { m_values.calls().inspection().followLatest(); })),
      m_plot(new MeasurePlot(values.calls())), m_figure(Label::figures(Qt::AlignRight)) {
    m_figure->setObjectName("call measure");
    m_figure->setQuiet(true);
    m_figure->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    m_figure->setFixedWidth(96);
    // They take each other's place, so that the plot stays still under the mouse.
    auto* buttons = new QWidget;
    buttons->setLayout(makeRow({m_hold, m_latest}));
    buttons->layout()->setContentsMargins({});
    buttons->setFixedWidth(m_latest->sizeHint().width());
    QHBoxLayout* row = makeRow({buttons, m_plot, nullptr, m_figure});
    row->setStretch(1, 1000);
    row->setContentsMargins(spacing::margin, 0, spacing::margin, spacing::gap);
    setLayout(row);
    connect(&values.calls(), &LiveCalls::pictureChanged, this, &MeasureBar::refresh);
    hide();
}

void MeasureBar::toggleHolding() {
    if (!m_values.canHold())
        return;
    m_holds = !m_holds;
    m_values.setHolding(m_holds);
    if (m_holds)
        emit noticed("The program gets the same frame again and again. Its counters and its writers see each repeat.");
    refresh();
}

void MeasureBar::refresh() {
    const LiveCalls& calls = m_values.calls();
    const Moment* shown = calls.shown();
    const bool looksBack = calls.inspection().isLookingBack();
    m_hold->setText(m_holds ? "Release frame" : "Hold frame");
    m_hold->setVisible(m_values.canHold() && !looksBack);
    m_latest->setVisible(looksBack);
    m_figure->setText(shown != nullptr ? measureText(shown->measure) : "");
    m_plot->setVisible(calls.inspection().frames().hasLoop);
    m_plot->update();
    setVisible(m_values.canHold() || shown != nullptr);
}

} // namespace umatscope
