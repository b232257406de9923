#include "gui/call/ReportFacts.h"

#include "engine/base/Text.h"
#include "engine/own/OwnRun.h"
#include "gui/core/Format.h"
#include <QRegularExpression>

namespace umatscope {
namespace {

QString stepText(double ms) {
    return ms > 0 ? durationText(ms) : "–";
}

} // namespace

QString verdictOf(Origin origin) {
    return origin == Origin::Compiled ? "Compiled" : origin == Origin::Disk ? "Disk hit" : "Memory hit";
}

QString verdictOf(const Report& report) {
    const KernelRun* run = report.headline();
    return run != nullptr ? verdictOf(run->lookup.origin) : "Host version";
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

QString cardTitleOf(const Step& step, const std::string& ownTitle) {
    const Operation& operation = *step.operation;
    return !ownTitle.empty()                                                ? qs(ownTitle)
           : operation.stage == Stage::Select && operation.hasHostVersion() ? "Threshold"
                                                                            : qs(operation.title);
}

QString explanationOf(const Lookup& lookup, const Step& step, const Step* before) {
    for (const Parameter& parameter : step.operation->parameters) {
        const Value& value = step.values[parameter.name];
        if (before == nullptr || parameter.role != Role::BuildOption || before->values[parameter.name] == value ||
            lookup.changedOptions.size() != 1 ||
            !std::holds_alternative<Choices>(parameter.domain) == !std::holds_alternative<double>(value))
            continue;
        constexpr std::array forms{"%1 %2 was still in memory.", "%1 %2 was compiled earlier, and kept on disk.",
                                   "%1 is a build option, and %2 is new."};
        return QString(forms.at(static_cast<std::size_t>(lookup.origin)))
            .arg(qs(parameter.title), qs(valueText(value)));
    }
    if (lookup.reason == "first use")
        return lookup.origin == Origin::Compiled ? "No cache had this program yet."
               : lookup.origin == Origin::Memory ? "This program was in memory already."
                                                 : "An earlier run left this program on disk.";
    return sentence(shortened(qs(lookup.reason), 200));
}

QList<Fact> optionFacts(const Lookup& lookup) {
    QList<Fact> facts;
    for (const std::string& option : lookup.options) {
        const bool changed = std::ranges::count(lookup.changedOptions, option) > 0;
        // The reason has what a define was before.
        const Define define = Define::of(option);
        const QString before =
            QRegularExpression("(?:^| )" + QRegularExpression::escape(qs(define.name)) + R"( (\S+) → )")
                .match(changed ? qs(lookup.reason) : "")
                .captured(1);
        const QString text = qs(option.starts_with("-D ") ? option.substr(3) : option);
        facts.append({before.isEmpty() ? text : QString(text).replace('=', '=' + before + " → "),
                      changed && before.isEmpty() ? "new" : "",
                      changed ? std::optional(toneOf(lookup.origin)) : std::nullopt});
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

Fact keyFact(const Lookup& lookup) {
    const QString key = qs(lookup.key);
    return {"key", "source " + key.left(4) + " + options " + key.mid(key.size() / 2, 4)};
}

Fact mainArguments(const QList<Fact>& arguments) {
    // A watched program's arguments have only numbers, which tell nothing.
    static const QRegularExpression ofLayout("^(src|dst|rows$|cols$|[0-9]+$)|_(step|offset|rows|cols)$");
    QStringList names;
    QStringList values;
    for (const Fact& argument : arguments) {
        if (names.size() < 2 && !argument.name.contains(ofLayout) && argument.value.size() <= 10 &&
            argument.value != "…" && argument.value != "buffer") {
            names << argument.name;
            values << argument.value;
        }
    }
    return {names.join(", "), values.join(", ")};
}

QList<TimePart> timeParts(const Report& report) {
    const Timings ms = Timings::byKind(report.trace);
    const bool hidesCompile = std::ranges::any_of(report.trace.events, [](const Event& event) {
        return event.kind == Event::Kind::Launch && event.compileMs() > 0;
    });
    const bool compiles = std::ranges::count(report.trace.events, Origin::Compiled, &Event::origin) > 0;
    return {{compiles ? TimeKind::Build : TimeKind::LookUp, compiles ? "compile" : "look-up", ms.build},
            {TimeKind::Kernels, hidesCompile ? "launch and driver's compile" : "launch", ms.launch},
            {TimeKind::Download, "transfers", ms.upload + ms.download},
            {TimeKind::Other, "other", ms.other + ms.store}};
}

QList<Fact> timeFacts(const Report& report) {
    const bool isReplay = report.apart() != nullptr && !report.apart()->own->found.differingBytes.empty();
    const Timings ms = Timings::byKind(report.trace);
    const double kernelMs = ms.kernel;
    const QString rate = throughputText(report.gigabytesPerSecond());
    return {kernelMs > 0 ? Fact{"on the device", durationText(kernelMs) + (isReplay ? "" : ", " + rate)}
                         : Fact{"rate", rate},
            {"upload", stepText(ms.upload)},
            {"download", stepText(ms.download)}};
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

QList<Fact> cacheFacts(const CacheCounts& counts) {
    return {{"memory hits", QString::number(counts.memoryHits), Tone::Memory},
            {"disk hits", QString::number(counts.diskHits), Tone::Disk},
            {"compiles", QString::number(counts.compiles), Tone::Compiled}};
}

QList<Fact> editedFacts(const Report& report) {
    if (const std::optional<Score>& score = report.score) {
        return {{"Dice", decimalText(score->dice, 3)},
                {"object F1, of " + QString::number(score->trueObjects) + " true", decimalText(score->objectF1, 3)}};
    }
    if (!report.comparison)
        return {};
    constexpr std::array baselines{"built-in", "", "the kept one", "as captured"};
    constexpr std::array differences{"pixels unlike the host's", "pixels unlike the reference",
                                     "pixels unlike the kept one", "samples unlike the capture"};
    const auto& [pixels, against, contest] = *report.comparison;
    const Difference& difference =
        against == Comparison::Against::Capture ? report.apart()->own->found.fromCapture : pixels;
    QList<Fact> facts;
    if (contest) {
        constexpr std::array tones{std::optional<Tone>(), std::optional(Tone::Memory), std::optional(Tone::Compiled)};
        facts << Fact{durationText(contest->ms) + ", " + baselines.at(static_cast<std::size_t>(against)) + ' ' +
                          durationText(contest->baselineMs),
                      contestText(*contest), tones.at(static_cast<std::size_t>(contest->verdict))};
    } else if (report.apart() != nullptr && against != Comparison::Against::File) {
        facts << Fact{"on the device", durationText(report.apart()->kernelMs())};
    }
    return facts << Fact{differences.at(static_cast<std::size_t>(against)),
                         QString::number(difference.pixels) +
                             (difference.largest > 0 ? (difference.pixels > 0 ? ", by up to " : ", within ") +
                                                           roundedText(difference.largest, 3)
                                                     : ""),
                         difference.pixels == 0 ? Tone::Memory : Tone::Failed};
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
    times << Fact{"total", stepText(report.trace.ms)} << timeFacts(report);
    times.removeIf([](const Fact& fact) { return fact.value == stepText(0); });
    QStringList lines{verdictOf(report) + ", " + reasonOf(report), line("Times", times)};
    for (const ListedKernel& kernel : report.kernels()) {
        const auto& [lookup, launch] = kernel.run;
        lines << qs(kernel.job) + ": " +
                     (kernel.kept ? "kept from before"
                                  : qs(name(lookup.origin)) + ", " + durationText(lookup.ms + launch.hostMs));
        if (kernel.kept && lines.last() == lines[lines.size() - 2])
            lines.removeLast();
        if (kernel.kept || kernel.isHelper)
            continue;
        if (launch.hidCompile)
            lines << "  This first launch hides a second compile by the driver.";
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
