#include "gui/program/calls/CallPanel.h"

#include "engine/base/Text.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/core/text/WatchText.h"
#include "gui/look/WidgetMakers.h"

#include <QComboBox>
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

QString transferText(const Call& call) {
    QStringList parts;
    for (const auto& [bytes, direction] : {std::pair{call.downloadedBytes, " down"}, {call.uploadedBytes, " up"}}) {
        if (bytes > 0)
            parts << qs(byteText(bytes)) + direction;
    }
    return parts.join(" and ");
}

} // namespace

CallPanel::CallPanel(Inspection& inspection)
    : m_inspection(inspection), m_watch(inspection.watch()), m_kernel(new QComboBox),
      m_steps(new KernelSteps(m_kernel)),
      m_capture(makeButton("Capture and edit this launch…",
                           "Runs the program again, saves this launch with its buffers, and opens it in the editor. "
                           "A program that still runs is stopped first.",
                           [this] { emit captureWanted(*m_inspection.pickedEvent()); })) {
    m_verdict->setObjectName("verdict");
    for (Label* large : {m_verdict, m_total})
        large->setFont(fontOf(TypeSize::Verdict, true));
    m_reason->setObjectName("reason");
    m_reason->setQuiet(true);
    m_reason->setAlignment(Qt::AlignTop);
    m_reason->setFixedHeight(2 * fontMetrics().lineSpacing() + 2);
    m_place->setQuiet(true);
    m_place->setFont(fontOf(TypeSize::Small, true));
    m_kernel->setAccessibleName("Launch of the call");
    m_kernel->setFont(codeFont(TypeSize::Small));
    m_kernel->setFixedSize(150, 20);

    QVBoxLayout* details = makeColumn(m_details, 0);
    details->addWidget(m_place);
    details->addSpacing(3);
    details->addWidget(m_source);
    addSection(
        details, "Time",
        "A call that launches a kernel returns at once. The wait for that kernel counts here, wherever it happened.",
        {m_timeBar, m_times});
    details->addSpacing(spacing::gap);
    details->addWidget(m_steps);
    details->addSpacing(spacing::gap);
    details->addWidget(m_capture);
    QVBoxLayout* column = makeColumn(this, 3);
    QHBoxLayout* top = makeRow({m_verdict, m_total});
    top->setStretch(1, 1);
    column->addLayout(top);
    column->addWidget(m_reason);
    column->addWidget(m_details);

    connect(m_kernel, &QComboBox::activated, this, [this](int row) { m_watch.select(m_launches.at(row)); });
    connect(&inspection, &Inspection::selectionChanged, this, &CallPanel::refresh);
    refresh();
}

void CallPanel::refresh() {
    constexpr std::size_t mostLaunches = 200;
    const std::optional<std::uint64_t> index = m_inspection.call();
    m_details->setVisible(index.has_value());
    if (!index) {
        m_verdict->setText(m_watch.isComplete() ? "No calls" : "Waiting");
        m_reason->setText(m_watch.isComplete() ? "" : "No call has come yet.");
        return;
    }
    const Call& call = m_inspection.profile().calls()[*index];
    const Line& line = m_inspection.profile().lines()[call.line];
    const Event& event = m_watch.events()[*m_inspection.pickedEvent()];
    showVerdict(call, line, event);
    m_place->setText((placeText(line) + "  " + qs(line.function)).trimmed());
    m_source->display(line);
    showTimes(call, line);

    std::vector<std::size_t> launches = m_inspection.eventsOf(*index);
    std::erase_if(launches, [this](std::size_t each) { return m_watch.events()[each].kind != Kind::Launch; });
    launches.resize(std::min(launches.size(), mostLaunches));
    if (std::exchange(m_launches, launches) != launches) {
        m_kernel->clear();
        for (const std::size_t launch : launches)
            m_kernel->addItem(qs(m_watch.events()[launch].facts->name));
    }
    m_kernel->setCurrentIndex(
        static_cast<int>(std::ranges::find(launches, m_inspection.pickedEvent()) - launches.begin()));
    m_capture->setVisible(m_watch.isLive() && event.kind == Kind::Launch);
    m_steps->setVisible(event.kind == Kind::Launch || event.kind == Kind::Build);
    if (!m_steps->isHidden())
        showSteps(event);
}

void CallPanel::showVerdict(const Call& call, const Line& line, const Event& event) {
    const auto say = [this](const QString& verdict, std::optional<Tone> tone, const QString& reason) {
        m_verdict->setText(verdict);
        m_verdict->setTone(tone);
        m_reason->setText(reason);
    };
    const Event& first = m_watch.events()[call.firstEvent];
    m_reason->setToolTip(asRichText(first.kind == Kind::Call ? qs(join(m_watch.detailsOf(first).shapes, "\n")) : ""));
    m_total->setText(durationText(call.ms()));
    if (event.hasFailed())
        say("Failed", Tone::Failed, qs(event.facts->error));
    else if (event.kind == Kind::Launch || event.kind == Kind::Build)
        say(verdictOf(event.origin), toneOf(event.origin), sentence(shortened(qs(event.facts->reason), 70)));
    else if (call.fallsBack)
        say("On the CPU", Tone::Failed, "It launched no kernel, and moved " + transferText(call) + '.');
    else if (call.downloadedBytes + call.uploadedBytes > 0)
        say(event.kind == Kind::Upload || call.downloadedBytes == 0 ? "Upload" : "Download", std::nullopt,
            "It moved " + transferText(call) + '.');
    else
        say("No OpenCL", std::nullopt, qs(line.function) + " did not use the device.");
}

void CallPanel::showTimes(const Call& call, const Line& line) {
    m_timeBar->setParts({{TimeKind::Build, "compile", call.compileMs},
                         {TimeKind::Download, "transfers", call.transferMs},
                         {TimeKind::Kernels, "waiting for its kernels", call.kernelWaitMs},
                         {TimeKind::Other, "on the host", call.workMs}});
    const auto each = [](double ms, std::uint64_t count) { return durationText(ms / static_cast<double>(count)); };
    QList<Fact> facts{{"by the device's clock", call.deviceMs > 0 ? durationText(call.deviceMs) : "–"}};
    if (line.onMat)
        facts.append({"on a Mat", each(line.onMat.ms, line.onMat.count)});
    const auto pair = std::ranges::find(m_inspection.lines(), &line, &LinePair::now);
    if (const Line* before = pair != m_inspection.lines().end() ? pair->before : nullptr)
        facts.append(
            {"last run, now", each(before->steadyMs(), before->calls) + " → " + each(line.steadyMs(), line.calls)});
    m_times->setFacts(facts);
}

void CallPanel::showSteps(const Event& event) {
    const EventDetails details = m_watch.detailsOf(event);
    Lookup lookup{.origin = event.origin, .reason = event.facts->reason, .options = splitOptions(event.facts->options)};
    const Summary::Program* program = m_watch.summary()->programOf(event);
    if (program != nullptr && program->earlierOptions && event.origin != Origin::Memory) {
        const BuildOptions earlier = splitOptions(*program->earlierOptions);
        lookup.changedOptions = optionsMissingFrom(earlier, lookup.options);
        lookup.droppedOptions = optionsMissingFrom(lookup.options, earlier);
    }
    // A build shows the steps that followed it.
    const bool hasLaunch = event.kind == Kind::Launch || (program != nullptr && program->firstLaunch);
    const EventDetails launch =
        event.kind == Kind::Build && hasLaunch ? m_watch.detailsOf(*program->firstLaunch) : details;
    m_steps->display(
        lookup, withGuessedSettings(launch.arguments),
        hasLaunch ? QList<Fact>{{"global size", sizesText(launch.global)}, {"local size", sizesText(launch.local)}}
                  : QList<Fact>{{"not launched"}});
}

} // namespace umatscope
