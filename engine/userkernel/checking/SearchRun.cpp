#include "engine/userkernel/checking/SearchRun.h"

#include "engine/base/Text.h"
#include "engine/userkernel/checking/RowWraps.h"
#include "engine/userkernel/source/LinesText.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Sighted = KernelProblem::Kind;

/// What an unset number holds in a second launch. In the first it is 0.
constexpr std::uint64_t otherFilling = 113;

std::string outsideText(const InstrumentedKernel& kernel, const LogReport& report) {
    if (report.object == innerArray)
        return fmt::format("a row of an array, a member of a struct or a vector, at index {}", report.value);
    if (report.object >= kernel.rewritten().objects.size())
        return "all of its buffers";
    const Extent* extent = kernel.extentOf(report.object);
    const WatchedObject& object = kernel.rewritten().objects[report.object];
    if (extent != nullptr && !extent->description.empty())
        return extent->description;
    if (extent != nullptr)
        return object.isImage
                   ? "the image " + object.name
                   : fmt::format("the {} bytes of {}, from byte {} on", extent->bytes, object.name, report.value);
    const auto element = static_cast<double>(object.elementBytes);
    return element > 0 ? fmt::format("{}, at index {}", object.name, std::floor(report.value / element))
                       : fmt::format("{}, at byte {}", object.name, report.value);
}

std::pair<Sighted, std::string> faultOfSite(const Site& site, const LogReport& report) {
    switch (site.kind) {
    case Site::Kind::Overflow:
        return {Sighted::Overflow, fmt::format("A {} is too large for the type {}", site.label, site.type.name())};
    case Site::Kind::Narrowing:
        return {Sighted::Overflow,
                fmt::format("It assigns {} to the type {}, which cannot hold that",
                            report.value == INT32_MAX || report.value == INT32_MIN ? "a huge number"
                                                                                   : std::to_string(report.value),
                            site.label)};
    case Site::Kind::Division:
        if (report.value != 0)
            return {Sighted::Overflow, fmt::format("It divides the lowest {} by -1", site.type.name())};
        return {Sighted::DivideByZero, "It divides an integer by zero"};
    case Site::Kind::Barrier:
        return {Sighted::Barrier,
                "Not all work-items of a group reach this barrier, since they part on line " + site.label};
    default:
        return {
            Sighted::Undefined,
            report.value == 1
                ? "It reads integers through a linear sampler, for which OpenCL defines no result"
                : "It gives whole coordinates to a linear or a normalised sampler, for which OpenCL defines no result"};
    }
}

std::string raceText(const Site& site, const Site& other) {
    const bool isLocal = site.space == syntax::Space::Local;
    return fmt::format("{} the same {} memory in another work-item, with no {}",
                       other.line == site.line ? "This line also uses" : fmt::format("Line {} uses", other.line),
                       isLocal ? "local" : "global",
                       other.line == site.line ? "atomic function"
                       : isLocal               ? "barrier(CLK_LOCAL_MEM_FENCE) between them"
                                               : "atomic function or barrier between them");
}

std::pair<Sighted, std::string> faultInWords(const InstrumentedKernel& kernel, const Site& site, Fault fault,
                                             const LogReport& report) {
    const Rewritten& copy = kernel.rewritten();
    const std::string name = report.object < copy.objects.size() ? copy.objects[report.object].name : "memory";
    switch (fault) {
    case Fault::Outside:
        return {site.writes ? Sighted::WriteOutside : Sighted::ReadOutside,
                fmt::format("It {} outside {}", site.writes ? "writes" : "reads", outsideText(kernel, report))};
    case Fault::WritesSource:
        return {Sighted::WriteOutside, "It writes to its source " + name};
    case Fault::Misaligned:
        return {Sighted::IgnoresLayout,
                fmt::format("Its pointer into {} is not aligned to the size of what it points to", name)};
    case Fault::Race:
        return {Sighted::Race, raceText(site, copy.sites.at(report.value))};
    case Fault::Unset:
        if (!site.label.empty())
            return {Sighted::Uninitialised, fmt::format("The function {} ends without giving a result", site.label)};
        return {Sighted::Uninitialised, fmt::format("It reads {} before that is set", name)};
    case Fault::Nan:
        return {Sighted::Nan, "It makes a NaN from finite numbers"};
    default:
        return faultOfSite(site, report);
    }
}

/// The sightings of one kind on one line become one, which names the first work-item.
void addSighting(std::vector<Sighting>& all, const Sighting& sighting) {
    const auto known = std::ranges::find_if(
        all, [&](const Sighting& each) { return each.kind == sighting.kind && each.line == sighting.line; });
    if (known == all.end()) {
        all.push_back(sighting);
        return;
    }
    const std::uint64_t count = known->count + sighting.count;
    if (std::ranges::lexicographical_compare(sighting.item | std::views::reverse, known->item | std::views::reverse))
        *known = sighting;
    known->count = count;
}

Sighting sightingOf(const InstrumentedKernel& kernel, const RowWrap& wrap) {
    return {Sighted::ReadBeyondRow,
            kernel.rewritten().sites[wrap.site].line,
            itemAtIndex(wrap.index, kernel.sizes(), kernel.staged().range().offset),
            1,
            fmt::format("It reads beyond the end of a row of {}, and gets a pixel from the opposite border",
                        kernel.rewritten().objects.at(wrap.argument).name),
            static_cast<int>(wrap.argument),
            true};
}

std::string linesOf(const std::vector<Sighting>& sightings, Sighted kind) {
    std::set<int> lines;
    for (const Sighting& sighting : sightings) {
        if (sighting.kind == kind)
            lines.insert(sighting.line);
    }
    return linesText(lines);
}

} // namespace

std::vector<Sighting> sightingsOf(const InstrumentedKernel& kernel) {
    const std::vector<Site>& sites = kernel.rewritten().sites;
    const auto reports = kernel.read<LogReport>(kernel.head().reportsAt, sites.size() * faultCount);
    std::vector<Sighting> all;
    for (std::size_t i = 0; i < reports.size(); ++i) {
        const LogReport& report = reports[i];
        if (report.count == 0)
            continue;
        const Site& site = sites[i / faultCount];
        const auto fault = static_cast<Fault>(i % faultCount);
        auto [kind, text] = faultInWords(kernel, site, fault, report);
        const bool isOfArgument = fault <= Fault::Misaligned && kernel.extentOf(report.object) != nullptr;
        Sighting sighting{kind,
                          site.line,
                          itemAtIndex(~report.invertedItem, kernel.sizes(), kernel.staged().range().offset),
                          report.count,
                          std::move(text),
                          isOfArgument ? static_cast<int>(report.object) : -1,
                          site.space >= syntax::Space::Global};
        addSighting(all, sighting);
        if (const Site* other = fault == Fault::Race ? &sites.at(report.value) : nullptr;
            other != nullptr && other->line != site.line) {
            std::tie(sighting.line, sighting.text) = std::pair(other->line, raceText(*other, site));
            addSighting(all, sighting);
        }
    }
    return all;
}

SearchResult runSearch(const HelpedRun& run, const InstrumentedKernel::Stage& stage) {
    InstrumentedKernel kernel(run, stage);
    kernel.build({.aim = Aim::Mistakes, .sumsRows = std::ranges::any_of(run.job.extents, &Extent::isPackedSource)});
    kernel.launch();
    const Rewritten& copy = kernel.rewritten();
    SearchResult result{sightingsOf(kernel), kernel.sizes(),       kernel.staged().range().offset, {}, {},
                        copy.unfollowed,     kernel.watchedShare()};
    if (!kernel.votesEverywhere())
        result.unfollowed.push_back(
            fmt::format("Barriers were watched in the first {} groups.", kernel.head().votingGroups));
    const std::vector<RowWrap> wraps = rowWrapsOf(kernel);
    if (result.sightings.empty() && wraps.empty())
        return result;
    std::vector<char> marks = kernel.read<char>(kernel.head().marksAt, kernel.items());
    for (const RowWrap& wrap : wraps) {
        marks[wrap.index] |= 1U << static_cast<unsigned>(Fault::Outside);
        addSighting(result.sightings, sightingOf(kernel, wrap));
    }
    const auto has = [&](Sighted kind) { return std::ranges::count(result.sightings, kind, &Sighting::kind) > 0; };
    unsigned counting = ~0U;
    const auto drop = [&](Sighted kind, Fault fault) {
        counting &= ~(1U << static_cast<unsigned>(fault));
        std::erase_if(result.sightings, [&](const Sighting& each) { return each.kind == kind; });
    };
    // What only follows from another mistake would distract from its cause.
    if (has(Sighted::Barrier))
        std::erase_if(result.sightings, [](const Sighting& each) { return each.kind != Sighted::Barrier; });
    const bool strays = std::ranges::any_of(result.sightings, [](const Sighting& each) {
        return each.kind == Sighted::WriteOutside || (each.kind == Sighted::ReadOutside && !each.isInGlobalMemory);
    });
    if (strays || has(Sighted::Race))
        drop(Sighted::Uninitialised, Fault::Unset);
    if (strays || copy.hidesOrder)
        drop(Sighted::Race, Fault::Race);

    // Many kernels compute on an unset value or a NaN and then throw that away. It counts if other values change the
    // result.
    const std::uint64_t plain = has(Sighted::Uninitialised) || has(Sighted::Nan) ? kernel.resultHash() : 0;
    const auto changesResult = [&](const LogHead& settings) {
        kernel.launch(settings);
        return kernel.resultHash() != plain;
    };
    if (has(Sighted::Uninitialised) && !changesResult({.filling = otherFilling}))
        drop(Sighted::Uninitialised, Fault::Unset);
    if (has(Sighted::Nan) && (copy.expectsNan || !(changesResult({.replacesNan = 1}) ||
                                                   changesResult({.filling = otherFilling, .replacesNan = 1})))) {
        result.notices.push_back(
            fmt::format("A NaN is made on {}, {}.", linesOf(result.sightings, Sighted::Nan),
                        copy.expectsNan ? "and the kernel tests for NaNs" : "but the result does not depend on it"));
        drop(Sighted::Nan, Fault::Nan);
    }
    if (!result.sightings.empty())
        std::ranges::transform(marks, std::back_inserter(result.marks),
                               [&](char mark) { return static_cast<char>(mark & counting); });
    return result;
}

} // namespace umatscope
