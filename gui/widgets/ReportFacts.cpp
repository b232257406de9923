#include "gui/widgets/ReportFacts.h"

#include "gui/support/Format.h"

namespace umatscope {
namespace {

QString stepText(double ms) {
    return ms > 0 ? durationText(ms) : "–";
}

} // namespace

QString verdictOf(const Report& report) {
    if (!report.kernel)
        return "HOST VERSION";
    const Origin origin = report.kernel->lookup.origin;
    return qs(name(origin)).toUpper() + (origin == Origin::Compiled ? "" : " HIT");
}

std::optional<Tone> toneOf(const Report& report) {
    return report.kernel ? std::optional(toneOf(report.kernel->lookup.origin)) : std::nullopt;
}

QString reasonOf(const Report& report) {
    return report.kernel ? qs(report.kernel->lookup.reason) : "plain C++, no OpenCL kernel";
}

QList<Fact> optionFacts(const Lookup& lookup) {
    QList<Fact> facts;
    for (const std::string& option : lookup.options) {
        const bool changed = std::ranges::count(lookup.changedOptions, option) > 0;
        facts.append(changed ? Fact{qs(option), "← changed", toneOf(lookup.origin)} : Fact{qs(option)});
    }
    return facts;
}

QList<Fact> argumentFacts(const KernelRun& run) {
    QList<Fact> facts;
    for (const Argument& argument : run.arguments)
        facts.append({qs(argument.name), qs(argument.value)});
    return facts;
}

QList<Fact> launchFacts(const Report& report, const Launch& launch) {
    constexpr std::array sources{"default", "tuned", "your choice"};
    return {{"global size", sizeText(launch.global)},
            {"local size", launch.local ? sizeText(*launch.local) : "the driver's choice"},
            {"settings", report.local ? "fixed" : sources.at(static_cast<std::size_t>(report.configSource))}};
}

QList<Fact> timeFacts(const Report& report, std::optional<double> paintMs) {
    const Timings& ms = report.ms;
    const bool compiled = report.kernel && report.kernel->lookup.origin == Origin::Compiled;
    const bool hidCompile = report.kernel && report.kernel->launch.hidCompile;
    const auto marked = [](bool slow) { return slow ? std::optional(Tone::Compiled) : std::nullopt; };
    return {{"build", stepText(ms.build), marked(compiled)},
            {"upload", stepText(ms.upload)},
            {hidCompile ? "launch*" : "launch", stepText(ms.launch), marked(hidCompile)},
            {"kernel", stepText(ms.kernel)},
            {"download", stepText(ms.download)},
            {"store", stepText(ms.store)},
            {"paint", stepText(paintMs.value_or(0))},
            {"rate", throughputText(report.gigabytesPerSecond())}};
}

QList<Fact> helperFacts(const Report& report) {
    if (!report.histogram)
        return {{"histogram", "not needed"}};
    const std::optional<Lookup>& lookup = report.histogram->lookup;
    const CacheCounts& counts = report.helperCounts;
    return {{"histogram", (lookup ? qs(name(lookup->origin)) : "host") + ", " + durationText(report.histogram->ms)},
            {"memory, disk, compiled",
             QString("%1, %2, %3").arg(counts.memoryHits).arg(counts.diskHits).arg(counts.compiles)}};
}

QList<Fact> editedFacts(const Report& report) {
    if (!report.builtInMs)
        return {};
    const QString ratio =
        *report.builtInMs > 0 ? " (× " + decimalText(report.ms.kernel / *report.builtInMs, 2) + ")" : "";
    return {{"edited kernel", durationText(report.ms.kernel) + ratio},
            {"built-in kernel", durationText(*report.builtInMs)},
            {"pixels unlike the host's", report.differingPixels ? QString::number(*report.differingPixels) : "–"}};
}

QString reportText(const Report& report) {
    const auto line = [](const QString& title, const QList<Fact>& facts) {
        QStringList parts;
        for (const Fact& fact : facts)
            parts << (fact.name + ' ' + fact.value).trimmed();
        return title + ": " + parts.join(", ");
    };
    QList<Fact> times = timeFacts(report, std::nullopt) << Fact{"histogram", stepText(report.ms.histogram)};
    times.removeIf([](const Fact& fact) { return fact.value == stepText(0); });
    QStringList lines{verdictOf(report) + ", " + reasonOf(report) + ", " + durationText(report.ms.total) + " in all",
                      line("Times", times)};
    if (const auto& run = report.kernel) {
        if (run->launch.hidCompile)
            lines << "* This first launch hides a second compile by the driver.";
        lines << line("1 Compile", optionFacts(run->lookup) << Fact{"key", qs(run->lookup.key)})
              << line("2 Arguments", argumentFacts(*run)) << line("3 Run", launchFacts(report, run->launch));
    }
    if (report.builtInMs)
        lines << line("Compared", editedFacts(report));
    lines << "Device: " + qs(report.device.name);
    for (const std::string& notice : report.notices)
        lines << qs(notice);
    return lines.join('\n');
}

} // namespace umatscope
