#include "gui/program/CallPanel.h"

#include "engine/base/Text.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/history/Timeline.h"
#include "gui/look/WidgetMakers.h"
#include "gui/program/WatchText.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace umatscope {
namespace {

using Kind = Event::Kind;

QString sizesText(const std::vector<std::uint64_t>& sizes) {
    QStringList numbers;
    for (const std::uint64_t size : sizes)
        numbers << QString::number(size);
    return numbers.isEmpty() ? "the driver's choice" : numbers.join(" × ");
}

QString transferText(const Event& transfer, const EventDetails& details) {
    return qs(byteText(transfer.bytes)) + (details.how == "map"        ? ", by mapping the buffer"
                                           : details.how == "creation" ? ", as a buffer made from host memory"
                                                                       : ", copied");
}

QList<Fact> timesOf(const Event& event, const Summary::Program* program) {
    QList<Fact> facts{{"at", decimalText(event.startMs / 1000, 4) + " s"}};
    if (const Event* build = event.kind == Kind::Build ? &event
                             : program != nullptr      ? &program->build
                                                       : nullptr;
        build != nullptr && event.origin != Origin::Memory) {
        facts.append({"build", durationText(build->ms), toneOf(event.origin)});
        if (build->driverMs > 0)
            facts.append({"its binary, for a cache", durationText(build->driverMs), Tone::Compiled});
    }
    if (event.kind == Kind::Build)
        return facts;
    facts.append({"the call, on the host", durationText(event.ms)});
    if (event.driverMs > 0)
        facts.append({"the driver's compile", durationText(event.driverMs), Tone::Compiled});
    facts.append({"on the device", event.deviceMs >= 0  ? durationText(event.deviceMs)
                                   : event.isUnfinished ? "not seen to finish"
                                                        : "–"});
    return facts;
}

} // namespace

CallPanel::CallPanel(Watch& watch)
    : m_watch(watch), m_capture(makeButton("Capture and edit this launch…",
                                           "Runs the program again, saves this launch with its buffers, and opens it "
                                           "in the editor. The program must have ended first.",
                                           [this] { emit captureWanted(*shown()); })) {
    m_verdict->setObjectName("verdict");
    m_verdict->setFont(fontOf(TypeSize::Verdict, true));
    m_reason->setObjectName("reason");
    m_reason->setQuiet(true);
    QVBoxLayout* layout = makeColumn(this, 0);
    layout->addWidget(m_verdict);
    layout->addWidget(m_reason);
    layout->addSpacing(5);
    layout->addWidget(m_caller);
    layout->addSpacing(3);
    layout->addWidget(m_capture);
    addSection(layout, "Times", "A launch usually returns at once, and its kernel runs afterwards.", {m_times});
    layout->addSpacing(spacing::gap);
    layout->addWidget(m_steps);
    connect(&watch, &Watch::changed, this, &CallPanel::refresh);
    connect(&watch, &Watch::selectionChanged, this, &CallPanel::refresh);
    refresh();
}

void CallPanel::refresh() {
    const std::deque<Event>& events = m_watch.events();
    for (; m_eventsSeen < events.size(); ++m_eventsSeen) {
        if (!events[m_eventsSeen].isTransfer() || !m_latestLaunch)
            m_latestLaunch = m_eventsSeen;
    }
    const std::optional<std::size_t> index = shown();
    m_capture->setVisible(m_watch.isLive() && index && events[*index].kind == Kind::Launch);
    m_capture->setEnabled(m_watch.state().hasEnded);
    m_steps->setVisible(index && !events[*index].isTransfer());
    if (!index) {
        m_verdict->setText(m_watch.isComplete() ? "No calls" : "Waiting");
        m_reason->setText(m_watch.isComplete() ? "" : "No OpenCL call has come yet.");
        return;
    }
    const Event& event = events[*index];
    const EventDetails details = m_watch.detailsOf(event);
    const Summary& summary = *m_watch.summary();
    m_verdict->setText(event.hasFailed()    ? "Failed"
                       : event.isTransfer() ? sentence(qs(name(event.kind))).chopped(1)
                                            : verdictOf(event.origin));
    m_verdict->setTone(toneOf(event));
    m_reason->setText(event.hasFailed()    ? qs(event.facts->error)
                      : event.isTransfer() ? transferText(event, details)
                                           : sentence(shortened(qs(event.facts->reason), 70)));
    QList<Fact> caller{{"function", qs(event.facts->function)},
                       {"kernel", qs(event.facts->name)},
                       {"process, thread", QString("%1, %2").arg(event.process).arg(event.thread)}};
    caller.removeIf([](const Fact& fact) { return fact.value.isEmpty(); });
    m_caller->setFacts(caller);
    if (!event.isTransfer())
        showSteps(event, details);
    m_times->setFacts(timesOf(event, summary.programOf(event)));
}

void CallPanel::showSteps(const Event& event, const EventDetails& details) {
    Lookup lookup{.origin = event.origin, .reason = event.facts->reason, .options = splitOptions(event.facts->options)};
    const Summary::Program* program = m_watch.summary()->programOf(event);
    if (program != nullptr && program->earlierOptions && event.origin != Origin::Memory)
        lookup.changedOptions = optionsMissingFrom(splitOptions(*program->earlierOptions), lookup.options);
    // A build shows the steps that followed it.
    const bool hasLaunch = event.kind == Kind::Launch || (program != nullptr && program->firstLaunch);
    const EventDetails launch =
        event.kind == Kind::Build && hasLaunch ? m_watch.detailsOf(*program->firstLaunch) : details;
    m_steps->display(
        lookup, {{"program", QString::number(event.program)}}, argumentFacts({.arguments = launch.arguments}),
        hasLaunch ? QList<Fact>{{"global size", sizesText(launch.global)}, {"local size", sizesText(launch.local)}}
                  : QList<Fact>{{"not launched"}});
}

} // namespace umatscope
