#include "gui/call/ReportFacts.h"

#include "engine/base/Text.h"
#include "engine/own/OwnRun.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

QString stepText(double ms) {
    return ms > 0 ? durationText(ms) : "–";
}

} // namespace

QString verdictOf(Origin origin) {
    return qs(name(origin)).toUpper() + (origin == Origin::Compiled ? "" : " HIT");
}

QString verdictOf(const Report& report) {
    const KernelRun* run = report.headline();
    return run != nullptr ? verdictOf(run->lookup.origin) : "HOST VERSION";
}

std::optional<Tone> toneOf(const Report& report) {
    const KernelRun* run = report.headline();
    return run != nullptr ? std::optional(toneOf(run->lookup.origin)) : std::nullopt;
}

QString reasonOf(const Report& report) {
    const KernelRun* run = report.headline();
    if (run == nullptr)
        return "plain C++, no OpenCL kernel";
    return qs((run == report.kernel() ? "" : run->lookup.kernel + ": ") + run->lookup.reason);
}

QList<Fact> optionFacts(const Lookup& lookup) {
    QList<Fact> facts;
    for (const std::string& option : lookup.options) {
        const bool changed = std::ranges::count(lookup.changedOptions, option) > 0;
        facts.append(changed ? Fact{qs(option), "← changed", toneOf(lookup.origin)} : Fact{qs(option)});
    }
    return facts;
}

QList<Fact> argumentFacts(const Launch& launch) {
    QList<Fact> facts;
    for (const Argument& argument : launch.arguments)
        facts.append({qs(argument.name), argument.value.empty() ? "…" : qs(argument.value)});
    return facts;
}

QList<Fact> launchFacts(const Report& report, const ListedKernel& kernel) {
    constexpr std::array sources{"default", "tuned", "your choice", "as OpenCV would"};
    const Launch& launch = kernel.run.launch;
    const Operation& selector = *report.selector().step.operation;
    const bool isTunable =
        kernel.job == report.selector().name() && std::ranges::any_of(selector.parameters, &Parameter::isTunable);
    return {{"global size",
             sizeText(launch.global) + (launch.count > 1 ? ", " + QString::number(launch.count) + " launches" : "")},
            {"local size", launch.local ? sizeText(*launch.local) : "the driver's choice"},
            {"settings", isTunable ? sources.at(static_cast<std::size_t>(report.launchSource)) : "fixed"}};
}

std::vector<ListedKernel> foldedKernels(const std::vector<ListedKernel>& kernels, std::optional<std::size_t> open) {
    std::vector<ListedKernel> rows;
    for (ListedKernel kernel : kernels) {
        const auto members = std::ranges::count(kernels, kernel.group, &ListedKernel::group);
        if (members > 1)
            kernel.job += kernel.group == open ? ": " + kernel.run.launch.kernel : " ▸";
        if (rows.empty() || rows.back().group != kernel.group || kernel.group == open) {
            rows.push_back(std::move(kernel));
            continue;
        }
        KernelRun& shown = rows.back().run;
        if (kernel.run.lookup.origin > shown.lookup.origin)
            std::swap(kernel.run, shown);
        shown.lookup.ms += kernel.run.lookup.ms;
        shown.launch.hostMs += kernel.run.launch.hostMs;
        shown.launch.hidCompile = shown.launch.hidCompile || kernel.run.launch.hidCompile;
    }
    return rows;
}

QList<Fact> kernelFacts(const std::vector<ListedKernel>& kernels) {
    QList<Fact> facts;
    std::map<std::string, int> seen;
    for (const ListedKernel& kernel : kernels) {
        const auto& [lookup, launch] = kernel.run;
        const bool repeats = std::ranges::count(kernels, kernel.job, &ListedKernel::job) > 1;
        const QString title = qs(kernel.job) + (repeats ? QString(" %1").arg(++seen[kernel.job]) : "");
        const QString cost =
            qs(name(lookup.origin)) + ", " + durationText(lookup.ms + launch.hostMs) + (launch.hidCompile ? "*" : "");
        facts << (kernel.kept ? Fact{title, "kept from before"} : Fact{title, cost, toneOf(lookup.origin)});
    }
    return facts;
}

QList<TimePart> timeParts(const Report& report) {
    const Timings ms = Timings::byKind(report.trace);
    const bool hidesCompile = std::ranges::any_of(report.trace.events, [](const Event& event) {
        return event.kind == Event::Kind::Launch && event.compileMs() > 0;
    });
    return {{TimeKind::Build, "build", ms.build},
            {TimeKind::Upload, "upload", ms.upload},
            {TimeKind::Kernels, hidesCompile ? "launch*" : "launch", ms.launch},
            {TimeKind::Download, "download", ms.download},
            {TimeKind::Other, "other", ms.other + ms.store}};
}

QList<Fact> timeFacts(const Report& report, std::optional<double> paintMs) {
    const bool isReplay = report.apart() != nullptr && !report.apart()->own->found.differingBytes.empty();
    const double kernelMs = Timings::byKind(report.trace).kernel;
    const QString rate = throughputText(report.gigabytesPerSecond());
    return {kernelMs > 0 ? Fact{"on the device", durationText(kernelMs) + (isReplay ? "" : ", " + rate)}
                         : Fact{"rate", rate},
            {"paint", stepText(paintMs.value_or(0))}};
}

Fact lastMissFact(const History& history) {
    const std::shared_ptr<const HistoryEntry>& miss = history.lastMiss();
    if (!miss || miss->number == history.runs())
        return {};
    const Lookup& lookup = miss->report.headline()->lookup;
    return {verdictOf(lookup.origin) + " in " + durationText(miss->report.trace.ms) + ", " +
                countText(history.runs() - miss->number, "run") + " ago",
            reasonOf(miss->report), toneOf(lookup.origin)};
}

QList<Fact> cacheFacts(const CacheCounts& counts, const CompileTotals& ledger) {
    QList<Fact> facts{{"memory hits", QString::number(counts.memoryHits), Tone::Memory},
                      {"disk hits", QString::number(counts.diskHits), Tone::Disk},
                      {"compiles", QString::number(counts.compiles), Tone::Compiled}};
    for (const auto& [purpose, title] :
         {std::pair{Purpose::Helper, "helper kernels"}, {Purpose::Background, "tuner and others"}}) {
        if (const CompileTotals::Compiles& compiles = ledger.of(purpose); compiles.count > 0)
            facts.append({title, countText(compiles.count, "compile") + ", " + durationText(compiles.ms)});
    }
    if (ledger.binaryMs > 0)
        facts.append({"storing", "driver " + durationText(ledger.binaryMs) + ", disk " + stepText(ledger.writeMs)});
    return facts;
}

QList<Fact> editedFacts(const Report& report) {
    if (!report.comparison)
        return {};
    constexpr std::array baselines{"built-in kernel", "", "the kept result's", "as captured"};
    constexpr std::array differences{"pixels unlike the host's", "pixels unlike the reference",
                                     "pixels unlike the kept one", "bytes unlike the capture"};
    const auto& [pixels, baselineMs, against] = *report.comparison;
    const StepReport& done = report.steps[report.focus];
    QList<Fact> facts;
    if (const double ms = done.kernelMs(); baselineMs)
        facts = {{done.own ? "edited kernel" : "this kernel",
                  durationText(ms) + (*baselineMs > 0 ? " (× " + decimalText(ms / *baselineMs, 2) + ")" : "")},
                 {baselines.at(static_cast<std::size_t>(against)), durationText(*baselineMs)}};
    const std::uint64_t differing = against == Comparison::Against::Capture ? done.own->differingBytes() : pixels;
    return facts << Fact{differences.at(static_cast<std::size_t>(against)), QString::number(differing),
                         differing == 0 ? Tone::Memory : Tone::Failed};
}

QList<Fact> limitFacts(const KernelLimits& limits) {
    return {{"work-group limit", QString::number(limits.groupLimit)},
            {"local memory", qs(byteText(limits.localBytes))},
            {"private", qs(byteText(limits.privateBytes))}};
}

QString reportText(const Report& report) {
    const auto line = [](const QString& title, const QList<Fact>& facts) {
        QStringList rows{title};
        for (const Fact& fact : facts)
            rows << "      " + (fact.name + '\t' + fact.value).trimmed();
        return rows.join('\n');
    };
    QList<Fact> times;
    for (const TimePart& part : timeParts(report))
        times << Fact{part.name, stepText(part.ms)};
    times << Fact{"total", stepText(report.trace.ms)} << timeFacts(report, std::nullopt);
    times.removeIf([](const Fact& fact) { return fact.value == stepText(0); });
    QStringList lines{verdictOf(report) + ", " + reasonOf(report), line("Times", times)};
    for (const ListedKernel& kernel : report.kernels()) {
        const auto& [lookup, launch] = kernel.run;
        lines << qs(kernel.job) + ": " + kernelFacts({kernel}).first().value;
        if (kernel.kept || kernel.isHelper)
            continue;
        if (launch.hidCompile)
            lines << "  * This first launch hides a second compile by the driver.";
        lines << line("  1 Compile", optionFacts(lookup) << Fact{"key", qs(lookup.key)})
              << line("  2 Arguments", argumentFacts(launch)) << line("  3 Run", launchFacts(report, kernel));
    }
    if (report.comparison)
        lines << line("Compared", editedFacts(report));
    lines << "Device: " + qs(report.device.name);
    for (const std::string& notice : report.notices)
        lines << qs(notice);
    return lines.join('\n');
}

} // namespace umatscope
