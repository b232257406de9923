#include "gui/image/strip/StepStrip.h"

#include "engine/ops/Presentation.h"
#include "engine/ops/sieve/Keep.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/image/strip/StepOffer.h"
#include "gui/look/WidgetMakers.h"

#include <QMenu>
#include <QPointer>
#include <numeric>

namespace umatscope {
namespace {

CardText sourceText(const Workbench& workbench) {
    const Document& document = workbench.document();
    if (document.empty())
        return {"No image"};
    const Shape& shape = document.shape();
    const QString depth = qs(name(shape.depth));
    const QString size = QString("%1 × %2").arg(shape.width).arg(shape.height);
    const bool hasChoice = document.decoded.image.channels() > 1 || document.decoded.channel > 0;
    const QString channel = qs(document.channelName());
    const QString named = channel == "all" ? "all channels" : channel.toInt() > 0 ? "channel " + channel : channel;
    QStringList rest{hasChoice ? named : "", workbench.placeInFolder()};
    rest.removeAll("");
    return {.title = qs(document.title()), .value = size + ' ' + depth, .time = rest.join(", ")};
}

QString valueOf(const Step& step, const StepReport* done, const Workbench& workbench) {
    const Operation& operation = *step.operation;
    if (done != nullptr && done->details && !operation.hasHostVersion())
        return qs(valueText(done->values)).replace('=', ' ');
    if (operation.stage == Stage::Measure)
        return done != nullptr && done->objects ? QString::number(*done->objects) + " found" : "no count";
    const Presentation& shown = presentationOf(operation);
    if (const auto brief = shown.brief != nullptr ? shown.brief : shown.summary; operation.stage == Stage::Select)
        return done != nullptr && brief != nullptr ? qs(brief(workbench.report().selection())) : "";
    if (const std::optional<KeepRule> rule = KeepRule::of(step))
        return qs(rule->text()).replace('=', ' ');
    const auto first = std::ranges::find(operation.parameters, Placement::Main, &Parameter::placement);
    if (first == operation.parameters.end() || operation.takesSource())
        return {};
    return qs(first->spoken() + ' ' + valueText(step.withDefaults(workbench.stepInput())[first->name]));
}

CardText stepText(Workbench& workbench, std::size_t entry) {
    const Step& step = workbench.chain().row[entry];
    const StepReport* done = workbench.reportOf(entry);
    CardText text{cardTitleOf(step, done != nullptr ? done->title : ""), valueOf(step, done, workbench)};
    text.isOn = step.isOn;
    if (!step.isOn || done == nullptr || done->kept || workbench.runs().isStale()) {
        text.state = !step.isOn ? "off" : workbench.runs().isStale() ? "stale" : done != nullptr ? "kept" : "";
        return text;
    }
    if (step.operation->stage == Stage::Measure && !done->objects)
        return text;
    Origin origin = Origin::Memory;
    double kernelMs = 0;
    for (const KernelRun& run : done->kernels) {
        origin = std::max(origin, run.lookup.origin);
        kernelMs += run.launch.kernelMs;
    }
    const bool onHost = done->kernels.empty();
    text.state = onHost ? "host" : origin == Origin::Memory ? "hit" : qs(name(origin));
    // The time is always that of the step's kernels. Beside "compiled" it would read as the compile's.
    text.time = origin != Origin::Memory ? "" : durationText(onHost ? done->ms : kernelMs);
    text.tone = onHost ? std::nullopt : std::optional(toneOf(origin));
    return text;
}

} // namespace

StepStrip::StepStrip(Workbench& workbench, StepActions& actions)
    : m_workbench(workbench), m_actions(actions), m_thumbnails(workbench),
      m_invitation(makeLink("Add a step, or count objects", "Search all steps (Ctrl+K).")) {
    setAccessibleName("Steps");
    m_invitation->setParent(this);
    m_invitation->setFocusPolicy(Qt::NoFocus);
    connect(m_invitation, &QToolButton::clicked, this, [this] { offerAfter(m_entries.back()); });
    connect(&workbench, &Workbench::recipeChanged, this, &StepStrip::followChain);
    connect(&workbench, &Workbench::selectionChanged, this, &StepStrip::followChain);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &StepStrip::refresh);
    connect(&m_thumbnails, &Thumbnails::changed, this, &StepStrip::refresh);
    connect(&actions, &StepActions::offerWanted, this, [this] { offerAfter(m_workbench.selected()); });
    followChain();
}

void StepStrip::addSlot() {
    const std::size_t slot = m_slots.size();
    auto* card = new StepCard(this);
    QToolButton* plus = makeLink("+", "Add a step here (Ctrl+K).", TypeSize::Title);
    plus->setParent(this);
    m_slots.push_back({card, plus});
    card->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(card, &StepCard::clicked, this, [this, slot] { m_workbench.select(m_entries.at(slot)); });
    connect(card, &StepCard::customContextMenuRequested, this, [this, slot, card](QPoint place) {
        m_workbench.select(m_entries.at(slot));
        if (std::ranges::any_of(m_actions.ofSelected(), &QAction::isEnabled))
            QMenu::exec(m_actions.ofSelected(), card->mapToGlobal(place));
    });
    connect(card, &StepCard::dragged, this, [this, slot, card](int distance) {
        if (const auto entry = m_entries.at(slot); entry && m_workbench.chain().row[*entry].operation->isListed()) {
            card->raise();
            card->move(m_slots[slot].home.topLeft() + QPoint(distance, -3));
        }
    });
    connect(card, &StepCard::dropped, this, [this, slot] { drop(slot); });
    connect(plus, &QToolButton::clicked, this, [this, slot] { offerAfter(m_entries.at(slot)); });
}

void StepStrip::drop(std::size_t slot) {
    const int x = m_slots[slot].card->geometry().center().x();
    const auto shown = std::span(m_slots).subspan(1, m_entries.size() - 1);
    const auto nearest =
        std::ranges::min_element(shown, {}, [x](const Slot& each) { return std::abs(each.home.center().x() - x); });
    m_slots[slot].card->setGeometry(m_slots[slot].home);
    if (const std::optional<std::size_t> entry = m_entries.at(slot))
        m_actions.move(*entry, *m_entries.at(1 + (nearest - shown.begin())));
}

void StepStrip::offerAfter(std::optional<std::size_t> card) {
    if (m_workbench.document().empty() || m_workbench.document().source.capture)
        return;
    // Nothing goes behind the count of objects.
    const std::size_t slot = std::min<std::size_t>(std::ranges::find(m_entries, card) - m_entries.begin(),
                                                   m_entries.size() - (m_workbench.chain().measures() ? 2 : 1));
    const std::vector<StepReport>& ran = m_workbench.report().steps;
    if (ran.empty() || ran.back().gave.kind != DataKind::Unknown || !m_workbench.isSettled()) {
        showOffers(slot, true);
        return;
    }
    m_workbench.worker().post({[strip = QPointer(this), slot](Engine& engine) {
        return [strip, slot, isMask = !engine.shown || engine.shown->isMask()] {
            if (strip && slot < strip->m_entries.size())
                strip->showOffers(slot, isMask);
        };
    }});
}

void StepStrip::showOffers(std::size_t slot, bool isResultAMask) {
    new StepOffer(offersAfter(m_entries[slot], m_workbench, m_actions, isResultAMask), m_slots[slot].plus);
}

void StepStrip::followChain() {
    m_entries = m_actions.cards();
    while (m_slots.size() < m_entries.size())
        addSlot();
    refresh();
}

void StepStrip::refresh() {
    for (std::size_t slot = 0; slot < m_entries.size(); ++slot) {
        const std::optional<std::size_t> entry = m_entries[slot];
        // A run can end between an edit and the signal that tells of it.
        if (entry && *entry >= m_workbench.chain().row.size())
            return;
        m_slots[slot].card->display(entry ? stepText(m_workbench, *entry) : sourceText(m_workbench),
                                    m_thumbnails.of(entry));
        m_slots[slot].card->setChecked(entry == m_workbench.selected());
    }
    arrange();
}

/// Each card gets the width that its words need. Where room is short, all but the selected one share what is left.
std::vector<int> StepStrip::cardWidths(int room) const {
    std::vector<int> widths;
    for (const Slot& slot : std::span(m_slots).first(m_entries.size()))
        widths.push_back(slot.card->sizeHint().width());
    for (int most = StepCard::mostWidth; most > 0 && std::reduce(widths.begin(), widths.end()) > room; --most) {
        for (std::size_t slot = 0; slot < widths.size(); ++slot)
            widths[slot] = m_slots[slot].card->isChecked() ? widths[slot] : std::min(widths[slot], most);
    }
    return widths;
}

void StepStrip::arrange() {
    const auto count = static_cast<int>(m_entries.size());
    const int room = width() - 2 * spacing::margin;
    const int gap = std::clamp(room / count / 6, 10, 28);
    const std::vector<int> widths = cardWidths(room - count * gap);
    const int inset = height() / 11;
    int left = spacing::margin;
    for (std::size_t slot = 0; slot < m_slots.size(); ++slot) {
        auto& [card, plus, home] = m_slots[slot];
        const bool isUsed = slot < m_entries.size();
        card->setVisible(isUsed);
        plus->setVisible(isUsed && (slot + 1 < m_entries.size() || !m_workbench.chain().measures()) &&
                         !m_workbench.document().source.capture);
        if (!isUsed)
            continue;
        const QRect place(left, inset, widths[slot], height() - 2 * inset);
        if (std::exchange(home, place) != place)
            card->setGeometry(place);
        plus->setGeometry(place.right() + 1, height() / 2 - 14, gap, 28);
        plus->setAccessibleName("Add a step after " + card->words().title);
        left += place.width() + gap;
    }
    m_invitation->setGeometry(
        {QPoint(left, (height() - m_invitation->sizeHint().height()) / 2), m_invitation->sizeHint()});
    m_invitation->setVisible(m_invitation->geometry().right() < width() && !m_workbench.chain().measures() &&
                             !m_workbench.document().source.capture);
}

void StepStrip::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void StepStrip::showEvent(QShowEvent* /*event*/) {
    m_thumbnails.setSide(qRound(StepCard::thumbnailSide * devicePixelRatioF()));
}

void StepStrip::hideEvent(QHideEvent* /*event*/) {
    m_thumbnails.setSide(0);
}

} // namespace umatscope
