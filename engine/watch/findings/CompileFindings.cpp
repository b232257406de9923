#include "engine/watch/findings/CompileFindings.h"

#include "engine/base/Text.h"
#include "engine/watch/findings/Causes.h"

#include <fmt/format.h>

#include <algorithm>

namespace umatscope {
namespace {

std::string someOf(const std::set<std::string>& all) {
    constexpr std::size_t most = 4;
    std::vector<std::string> names(all.begin(), all.end());
    if (names.size() > most) {
        names.resize(most - 1);
        names.push_back(std::to_string(all.size() - names.size()) + " others");
    }
    return listText(names, "and");
}

void addFirstCalls(std::vector<Finding>& findings, const Summary& summary) {
    Occurrences all;
    const Line* costliest = nullptr;
    for (const Line& line : summary.profile().lines()) {
        all = {all.count + line.firstBuilds.count, all.ms + line.firstBuilds.ms};
        if (line.firstBuilds && (costliest == nullptr || line.firstBuilds.ms > costliest->firstBuilds.ms))
            costliest = &line;
    }
    if (costliest == nullptr)
        return;
    // The driver's compiles run beside the builds.
    all = {all.count, std::min(all.ms, summary.compilingMs()), 0, costliest->firstBuilds.call};
    const std::uint64_t hidden = summary.driverCompiles().count;
    // OpenCV asks for a program's binary only to store it.
    const bool fillsDiskCache =
        costliest->isOfOpenCv && std::ranges::any_of(summary.programs(), [](const auto& program) {
            return program.build.origin == Origin::Compiled && program.build.driverMs > 0;
        });
    findings.push_back(
        {Finding::Kind::FirstCall, costliest, all,
         fmt::format("The first calls prepared {}, and {} took longest.", counted(all.count, "kernel"),
                     costliest->function) +
             (hidden > 0 ? " The driver compiled again in " + counted(hidden, "launch") + '.' : "") +
             (fillsDiskCache ? " OpenCV has stored the programs in its disk cache for the next start." : ""),
         "If the first frame must be on time, process a dummy frame at the start."});
}

/// A size that varies passes from line to line with its buffer, and the first of them is the one to change. Outside
/// OpenCV, the line to change is the one that builds.
const Line& sourceOfRecompiles(const Line& line, const std::deque<Line>& lines) {
    if (!line.isOfOpenCv && line.rebuilds)
        return lines[line.buildingLine];
    const Line* source = &line;
    while (source->changesSize && source->feeder && lines[*source->feeder].changesSize &&
           lines[*source->feeder].firstCall < source->firstCall)
        source = &lines[*source->feeder];
    return *source;
}

Explanation explainRecompiles(const Line& line) {
    const std::string fewSizes = "Keep to one size or a few, since each compiles once.";
    const std::string subject = line.isOfOpenCv ? line.function : "The kernel " + line.function;
    if (!line.rebuilds)
        return {"The driver compiles " + someOf(line.resizedKernels) + " again for each new " +
                    (line.resizesList ? "count of work-items," : "image size,") + " since " +
                    (line.isOfOpenCv ? line.function : "its launch") + " leaves the local size to it.",
                fewSizes};
    if (line.changedSources > 0)
        return {fmt::format("{} is built from {} different sources.", subject, line.changedSources + 1),
                "Pass what differs between them as an argument of the kernel, and build it once."};
    if (line.changedSettings.empty())
        return {subject + " gets a new program again and again.", "Build each program once, and keep it."};
    return {fmt::format("{} needs another program for each new value of {} ({}).", subject,
                        someOf(line.changedSettings), clipped(join(line.changes, ", "), 120)) +
                (line.changesVectorWidth && line.isOfOpenCv
                     ? " OpenCV narrows its vectors until they divide the image's width."
                     : ""),
            line.changesSize ? fewSizes : "Keep to one value or a few, since each compiles once."};
}

Finding recompilesFrom(const Line& source, const std::vector<const Line*>& lines) {
    const Line& first = *lines.front();
    Occurrences all{.call = &first != &source ? source.lastCall
                                              : (first.rebuilds ? first.rebuilds : first.sizeCompiles).call};
    for (const Line* line : lines) {
        all.count += line->rebuilds.count + line->sizeCompiles.count;
        all.ms += line->rebuilds.ms + line->sizeCompiles.ms;
    }
    auto [text, remedy] = explainRecompiles(first);
    if (&first != &source && (first.isOfOpenCv || !first.rebuilds))
        text.insert(0, fmt::format("The size that {} works on changes, and its result passes that on to {}. ",
                                   source.function, placeSeenFrom(source, first)));
    text += lines.size() > 1 ? " Later calls then compile too." : "";
    // A new program is another cause than a driver's compile, and is named too.
    const auto rebuilding = std::ranges::find_if(lines, [](const Line* line) { return line->rebuilds.count > 0; });
    if (rebuilding != lines.begin() && rebuilding != lines.end())
        text += ' ' + explainRecompiles(**rebuilding).cause;
    return {Finding::Kind::Recompile, &source, all, text, remedy};
}

} // namespace

void addCompileFindings(std::vector<Finding>& findings, const Summary& summary) {
    addFirstCalls(findings, summary);
    const std::deque<Line>& all = summary.profile().lines();
    std::map<std::uint32_t, std::vector<const Line*>> bySource;
    for (const Line& line : all) {
        if (line.rebuilds || line.sizeCompiles)
            bySource[sourceOfRecompiles(line, all).index].push_back(&line);
    }
    for (const auto& [source, lines] : bySource)
        findings.push_back(recompilesFrom(all[source], lines));
}

} // namespace umatscope
