#include "gui/image/strip/StepStrip.h"

#include "engine/ops/sieve/Keep.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/image/strip/StepOffer.h"
#include "gui/look/WidgetMakers.h"

#include <QMenu>

namespace umatscope {
namespace {

CardText sourceText(const Document& document) {
    if (document.empty())
        return {"No image"};
    const Shape& shape = document.shape();
    const QString depth = qs(name(shape.depth));
    const QString size = QString("%1 × %2").arg(shape.width).arg(shape.height);
    const bool hasChoice = document.decoded.image.channels() > 1 || document.decoded.channel > 0;
    const QString channel = qs(document.channelName());
    const QString named = channel == "all" ? "all channels" : channel.toInt() > 0 ? "channel " + channel : channel;
    return {.title = qs(document.title()), .value = size, .time = depth + (hasChoice ? ", " + named : "")};
}

QString valueOf(const Step& step, const StepReport* done, const Workbench& workbench) {
    const Operation& operation = *step.operation;
    if (done != nullptr && done->own && !operation.hasHostVersion())
        return qs(valueText(done->values)).replace('=', ' ');
    if (operation.stage == Stage::Measure)
        return done != nullptr && done->objects ? QString::number(*done->objects) + " found" : "no count";
    if (const auto brief = operation.brief != nullptr ? operation.brief : operation.summary;
        operation.stage == Stage::Select)
        return done != nullptr && brief != nullptr ? qs(brief(workbench.report().selection())) : "";
    if (const std::optional<KeepRule> rule = KeepRule::of(step))
        return qs(rule->text()).replace('=', ' ');
    const auto first = std::ranges::find(operation.parameters, Placement::Main, &Parameter::placement);
    if (first == operation.parameters.end() || operation.runsApart())
        return {};
    return qs(first->spoken() + ' ' + valueText(step.withDefaults(workbench.subject())[first->name]));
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
    Origin origin = Origin::Memory;
    double kernelMs = 0;
    for (const KernelRun& run : done->kernels) {
        origin = std::max(origin, run.lookup.origin);
        kernelMs += run.launch.kernelMs;
    }
    const bool onHost = done->kernels.empty();
    text.state = onHost ? "host" : origin == Origin::Memory ? "hit" : qs(name(origin));
    text.time = durationText(onHost || origin != Origin::Memory ? done->ms : kernelMs);
    text.tone = onHost ? std::nullopt : std::optional(toneOf(origin));
    return text;
}

} // namespace

StepStrip::StepStrip(Workbench& workbench, StepActions& actions)
    : m_workbench(workbench), m_actions(actions), m_thumbnails(workbench) {
    setAccessibleName("Steps");
    setFixedHeight(100);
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
    auto slot = static_cast<std::size_t>(std::ranges::find(m_entries, card) - m_entries.begin());
    while (slot > 0 && m_actions.fittingAfter(m_entries[slot]).empty())
        --slot;
    if (const std::vector fitting = m_actions.fittingAfter(m_entries[slot]); !fitting.empty())
        connect(new StepOffer(fitting, m_slots[slot].plus), &StepOffer::chosen, this,
                [this, after = m_entries[slot]](const Operation* operation) { m_actions.add(*operation, after); });
}

void StepStrip::followChain() {
    m_entries = m_actions.cards();
    while (m_slots.size() < m_entries.size())
        addSlot();
    refresh();
    arrange();
}

void StepStrip::refresh() {
    for (std::size_t slot = 0; slot < m_entries.size(); ++slot) {
        const std::optional<std::size_t> entry = m_entries[slot];
        // A run can end between an edit and the signal that tells of it.
        if (entry && *entry >= m_workbench.chain().row.size())
            return;
        m_slots[slot].card->display(entry ? stepText(m_workbench, *entry) : sourceText(m_workbench.document()),
                                    m_thumbnails.of(entry));
        m_slots[slot].card->setChecked(entry == m_workbench.selected());
    }
}

void StepStrip::arrange() {
    const auto count = static_cast<int>(m_entries.size());
    const int room = width() - 2 * spacing::margin;
    const int gap = std::clamp(room / count / 6, 10, 28);
    const int others =
        std::clamp((room - StepCard::fullWidth - count * gap) / std::max(1, count - 1), 1, StepCard::fullWidth);
    int left = spacing::margin;
    for (std::size_t slot = 0; slot < m_slots.size(); ++slot) {
        auto& [card, plus, home] = m_slots[slot];
        const bool isUsed = slot < m_entries.size();
        card->setVisible(isUsed);
        plus->setVisible(isUsed && (slot + 1 < m_entries.size() || !m_workbench.chain().measures()) &&
                         !m_workbench.document().source.capture);
        if (!isUsed)
            continue;
        const QRect place(left, 9, card->isChecked() ? StepCard::fullWidth : others, height() - 18);
        if (std::exchange(home, place) != place)
            card->setGeometry(place);
        plus->setGeometry(place.right() + 1, height() / 2 - 14, gap, 28);
        plus->setAccessibleName("Add a step after " + card->words().title);
        left += place.width() + gap;
    }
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
