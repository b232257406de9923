#include "gui/call/ReportFacts.h"

#include "engine/base/Text.h"
#include "engine/watch/live/Control.h"
#include "gui/core/Format.h"
#include <QRegularExpression>

namespace umatscope {
namespace {

QString stepText(double ms) {
    return ms > 0 ? durationText(ms) : "–";
}

QString launchSourceOf(const Report& report, const ListedKernel& kernel) {
    constexpr std::array sources{"default", "tuned", "your choice", "as OpenCV would"};
    const Operation& selector = *report.selector().step.operation;
    const bool isTunable =
        kernel.job == report.selector().name() && std::ranges::any_of(selector.parameters, &Parameter::isTunable);
    return isTunable ? sources.at(static_cast<std::size_t>(report.launchSource)) : "fixed";
}

/// What lies within the parts of timeParts: the kernel's rate, and each way of the transfers.
QList<Fact> timeDetails(const Report& report) {
    const bool isReplay = report.userKernel() != nullptr && report.userKernel()->fromCapture;
    const Timings ms = Timings::byKind(report.trace);
    return {{"upload", stepText(ms.upload)},
            {"download", stepText(ms.download)},
            {"rate", isReplay ? stepText(0) : throughputText(report.gigabytesPerSecond())}};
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

QString cardTitleOf(const Step& step, const std::string& reportedTitle) {
    const Operation& operation = *step.operation;
    return !reportedTitle.empty()                                           ? qs(reportedTitle)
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
    if (lookup.isFirst)
        return lookup.origin == Origin::Compiled ? "No cache had this program yet."
               : lookup.origin == Origin::Memory ? "This program was in memory already."
                                                 : "An earlier run left this program on disk.";
    return sentence(shortened(qs(lookup.reason), 200));
}

QList<Fact> optionFacts(const Lookup& lookup) {
    QList<Fact> facts;
    for (const std::string& option : lookup.options) {
        const bool changed = std::ranges::count(lookup.changedOptions, option) > 0;
        const QString before =
            qs(changed ? definedValue(Define::of(option).name, lookup.droppedOptions).value_or("") : "");
        const QString text = qs(option.starts_with("-D ") ? option.substr(3) : option);
        facts.append({before.isEmpty() ? text : QString(text).replace('=', '=' + before + " → "),
                      changed && before.isEmpty() ? "changed" : "",
                      changed ? std::optional(toneOf(lookup.origin)) : std::nullopt});
    }
    return facts;
}

QList<Fact> argumentFacts(const std::vector<Argument>& arguments) {
    QList<Fact> facts;
    for (const Argument& argument : arguments)
        facts.append({qs(argument.name), argument.value.empty() ? "…" : qs(argument.value)});
    return facts;
}

QList<Fact> sizeFacts(const Launch& launch) {
    return {{launch.count > 1 ? QString("work-items, launch 1 of %1").arg(launch.count) : "work-items",
             sizeText(launch.items)},
            {launch.global != launch.items ? "global size, rounded up" : "global size", sizeText(launch.global)},
            {"local size", launch.local ? sizeText(*launch.local) : "the driver's choice"}};
}

std::vector<Argument> withGuessedSettings(std::vector<Argument> arguments) {
    // A watched program's arguments have only numbers, which tell nothing.
    static const QRegularExpression untold("^(src|dst|[0-9]+$)");
    for (Argument& argument : arguments)
        argument.isSetting = !qs(argument.name).contains(untold) && !namesLayout(argument.name) &&
                             !argument.value.empty() && argument.value.size() <= 10 && argument.value != "buffer";
    return arguments;
}

Fact mainArguments(const std::vector<Argument>& arguments) {
    QStringList names;
    QStringList values;
    for (const Argument& argument : arguments) {
        if (names.size() < 2 && argument.isSetting) {
            names << qs(argument.name);
            values << qs(argument.value);
        }
    }
    return {names.join(", "), values.join(", ")};
}

std::vector<ListedKernel> kernelsOfStep(const Report& report, const StepReport* step) {
    const std::size_t place =
        step != nullptr && !step->kernels.empty() ? step - report.steps.data() : report.selectorIndex();
    std::vector<ListedKernel> kernels = report.kernels();
    std::erase_if(kernels, [&](const ListedKernel& kernel) {
        return kernel.isHelper ? place != report.selectorIndex() : kernel.group != place;
    });
    for (ListedKernel& kernel : kernels) {
        if (report.steps[place].details && !kernel.isHelper && !kernel.run.launch.isAuxiliary)
            kernel.run.launch.arguments = withGuessedSettings(kernel.run.launch.arguments);
    }
    return kernels;
}

std::size_t mainKernelOf(const std::vector<ListedKernel>& kernels) {
    const auto rank = [](const ListedKernel& kernel) {
        const auto& [lookup, launch] = kernel.run;

        return std::tuple(!kernel.isHelper, kernel.kept ? Origin::Memory : lookup.origin,
                          std::ranges::any_of(launch.arguments, &Argument::isSetting), !launch.isAuxiliary, &kernel);
    };
    return std::ranges::max_element(kernels, {}, rank) - kernels.begin();
}

QList<TimePart> timeParts(const Report& report) {
    const RunCosts costs = RunCosts::of(report.trace);
    QList<TimePart> parts{{costs.hasCompiled ? TimeKind::Build : TimeKind::LookUp,
                           costs.hasCompiled ? "compile" : "look-up", costs.build}};
    if (costs.launchCompile > 0)
        parts << TimePart{TimeKind::Build, "compile in first launch", costs.launchCompile};
    const auto stepsWithKernels =
        std::ranges::count_if(report.steps, [](const StepReport& done) { return !done.kept && !done.kernels.empty(); });
    return parts << TimePart{TimeKind::Kernels,
                             stepsWithKernels > 1    ? "kernels of all steps"
                             : stepsWithKernels == 1 ? "kernel"
                                                     : "host version",
                             costs.kernel}
                 << TimePart{TimeKind::Download, "transfers", costs.transfers}
                 << TimePart{TimeKind::Helpers,
                             costs.helperCompiles > 0 ? "helpers, with " + countText(costs.helperCompiles, "compile")
                                                      : "helpers",
                             costs.helpers}
                 << TimePart{TimeKind::Other, "other", costs.other};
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
        return {
            {"matched, of " + countText(score->trueObjects(), "true object"), QString::number(score->matched)},
            {"missed, merged, extra", QString("%1, %2, %3").arg(score->missed).arg(score->merged).arg(score->extra)},
            {"Dice, object F1", decimalText(score->dice, 3) + ", " + decimalText(score->objectF1, 3)}};
    }
    if (!report.comparison)
        return {};
    constexpr std::array baselines{"built-in", "", "reference", "as captured"};
    constexpr std::array differences{"pixels unlike the host's", "pixels unlike the reference",
                                     "pixels unlike the reference", "samples unlike the capture"};
    const auto& [pixels, against, contest] = *report.comparison;
    const Difference difference = report.selector().fromCapture.value_or(pixels);
    QList<Fact> facts;
    if (contest) {
        constexpr std::array tones{std::optional<Tone>(), std::optional(Tone::Memory), std::optional(Tone::Compiled)};
        facts << Fact{durationText(contest->ms) + ", " + baselines.at(static_cast<std::size_t>(against)) + ' ' +
                          durationText(contest->baselineMs),
                      contestText(*contest), tones.at(static_cast<std::size_t>(contest->verdict))};
    } else if (report.userKernel() != nullptr && against != Comparison::Against::File) {
        facts << Fact{"kernel, median", durationText(report.userKernel()->kernelMs())};
    }
    return facts << Fact{differences.at(static_cast<std::size_t>(against)),
                         QString::number(difference.pixels) +
                             (difference.largest > 0 ? (difference.pixels > 0 ? ", by up to " : ", within ") +
                                                           roundedText(difference.largest, 3)
                                                     : ""),
                         difference.pixels == 0 ? Tone::Memory : Tone::Failed};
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
    times << Fact{"total", stepText(report.trace.ms)} << timeDetails(report);
    times.removeIf([](const Fact& fact) { return fact.value == stepText(0); });
    QStringList lines{verdictOf(report) + ", " + reasonOf(report), line("Times", times)};
    for (const ListedKernel& kernel : report.kernels()) {
        const auto& [lookup, launch] = kernel.run;
        lines << qs(kernel.job) + ": " +
                     (kernel.kept
                          ? "kept from before"
                          : qs(name(lookup.origin)) +
                                (lookup.origin == Origin::Compiled ? " in " + durationText(lookup.compileMs) : " hit"));
        if (kernel.kept && lines.last() == lines[lines.size() - 2])
            lines.removeLast();
        if (kernel.kept || kernel.isHelper)
            continue;
        if (launch.hidCompile)
            lines << "  This first launch hides a second compile by the driver.";
        lines << line("  1 Compile", optionFacts(lookup) << Fact{"key", qs(lookup.key)})
              << line("  2 Arguments", argumentFacts(launch.arguments))
              << line("  3 Run", sizeFacts(launch) << Fact{"settings", launchSourceOf(report, kernel)}
                                                   << Fact{"kernel", durationText(launch.kernelMs)});
    }
    if (report.comparison)
        lines << line("Compared", editedFacts(report));
    lines << "Device: " + qs(report.device.name);
    for (const std::string& notice : report.notices)
        lines << qs(notice);
    return lines.join('\n');
}

} // namespace umatscope
