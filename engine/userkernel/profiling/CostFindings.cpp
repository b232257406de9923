#include "engine/userkernel/profiling/CostFindings.h"

#include "engine/base/Text.h"

#include <fmt/format.h>

#include <map>

namespace umatscope {
namespace {

using Cause = CostFinding::Kind;

/// Weighs each site's faults in instructions for one work-item. The weights follow the pairs of the benchmark
/// `remedies`.
class Weigher {
public:
    Weigher(const std::vector<Site>& sites, const Sample& sample, bool isOnCpu)
        : m_sites(sites), m_costs(sample.sites), m_isOnCpu(isOnCpu), m_workBefore{0} {
        for (std::size_t i = 0; i < sites.size(); ++i) {
            m_work += sites[i].work * m_costs[i].visits;
            m_reads += sites[i].space == syntax::Space::Global && !sites[i].writes ? m_costs[i].visits : 0;
            m_workBefore.push_back(m_workBefore.back() + (sites[i].work + sites[i].calledWork) * m_costs[i].visits);
        }
    }

    double work() const { return m_work; }

    std::optional<CostFinding> stridedAccess(std::size_t index) const {
        constexpr double sectorBytes = 32;
        const Site& site = m_sites[index];
        const SiteCost& cost = m_costs[index];
        const double size = cost.bytes / cost.visits;
        const double far = std::max(2 * sectorBytes, 4 * size);
        const char* verb = site.writes ? "write" : "read";
        // A look-up in a table has no regular stride, and the cache holds its table.
        if (site.kind != Site::Kind::Access || site.space != syntax::Space::Global || site.isAtomic ||
            cost.regularShare < 0.5)
            return std::nullopt;
        // A CPU runs one work-item after the other, so there a long walk of each counts, and its neighbour does not.
        if (constexpr double longWalk = 200; m_isOnCpu && cost.visits >= longWalk) {
            if (cost.ownStride < 8 * far)
                return std::nullopt;
            const std::string steps = fmt::format("{}s in steps of {} bytes", verb, meanText(cost.ownStride));
            return CostFinding{Cause::StridedAccess,
                               site.line,
                               steps,
                               fmt::format("Each work-item {}, and a CPU runs one work-item after the other.", steps),
                               "Let each work-item walk along a row, or give each pixel a work-item.",
                               cost.visits * 100};
        }
        if (cost.stride.value_or(0) < far)
            return std::nullopt;
        const std::string apart = fmt::format("{} {} bytes apart", verb, meanText(*cost.stride));
        return CostFinding{Cause::StridedAccess,
                           site.line,
                           "neighbours " + apart,
                           fmt::format("Neighbouring work-items {}, so they share no piece of memory.", apart),
                           "Let get_global_id(0) count along a row, so that neighbours take neighbouring pixels.",
                           cost.visits * (site.writes ? 300 : 100)};
    }

    std::optional<CostFinding> divergence(std::size_t index) const {
        const Site& site = m_sites[index];
        const SiteCost& cost = m_costs[index];
        if (cost.splitShare < 0.2)
            return std::nullopt;
        const auto forOneRun = [&](std::size_t first, std::size_t end, double runs) {
            return end > first && runs > 0 ? (m_workBefore[end] - m_workBefore[first]) / runs : 0;
        };
        const double body = forOneRun(index + 1, site.bodyEnd, cost.taken);
        const double otherwise = forOneRun(site.bodyEnd, site.elseEnd, cost.visits - cost.taken);
        // A compiler turns a short branch into a choice between values.
        if (constexpr double shortBranch = 24; site.kind != Site::Kind::Round && body + otherwise < shortBranch)
            return std::nullopt;
        const std::string splits = fmt::format("splits {:.0f} % of the groups of 32", 100 * cost.splitShare);
        return CostFinding{
            Cause::Divergence,
            site.line,
            splits,
            fmt::format(
                "This {} {}{}.", site.kind == Site::Kind::Round ? "loop" : "condition", splits,
                m_isOnCpu
                    ? ". That costs this CPU little, but on a GPU the work-items of such a group wait for each other"
                    : ", and the work-items of such a group wait for each other"),
            "Give neighbouring work-items the same way, or move the work that both ways share out of the branch.",
            cost.waitsForBody * body + cost.waitsForElse * otherwise};
    }

    std::optional<CostFinding> doublePrecision(std::size_t index) const {
        if (m_sites[index].doubleWork == 0)
            return std::nullopt;
        return CostFinding{
            Cause::DoublePrecision,
            m_sites[index].line,
            "double precision",
            m_isOnCpu
                ? "It computes in double precision. That costs this CPU little, but a GPU twice as much or far more."
                : "It computes in double precision.",
            "Use float, and write constants as 0.5f, since 0.5 is a double.",
            m_sites[index].doubleWork * m_costs[index].visits / 2};
    }

    std::optional<CostFinding> sameInAll(std::size_t index) const {
        const Site& site = m_sites[index];
        if (!m_costs[index].isSameInAll)
            return std::nullopt;
        return CostFinding{Cause::SameInAll,
                           site.line,
                           "the same in all work-items",
                           fmt::format("All sampled work-items get the same values from {}.", site.label),
                           "Compute them once, and pass them as an argument or a table.",
                           m_costs[index].visits * 7 * static_cast<double>(site.type.laneBytes())};
    }

    std::optional<CostFinding> contendedAtomic(std::size_t index) const {
        const Site& site = m_sites[index];
        const SiteCost& cost = m_costs[index];
        // One for many pixels is what the remedy leaves.
        if (!site.isAtomic || site.space != syntax::Space::Global || cost.visitors < 8 * cost.places ||
            cost.visits < m_reads / 8)
            return std::nullopt;
        const std::string places = counted(cost.places, "place");
        return CostFinding{
            Cause::ContendedAtomic,
            site.line,
            "all meet at " + places,
            fmt::format(
                "The atomic functions of {} sampled work-items meet at {} of global memory, where they take turns.",
                cost.visitors, places),
            "Add up in local memory first, and let each group add its sums to global memory once.",
            cost.visits * 200};
    }

    /// A CPU's compiler puts neighbouring work-items into the lanes of a vector only where their code has no loop.
    std::optional<CostFinding> shortLoop(std::size_t index) const {
        constexpr double mostRounds = 16;
        const Site& site = m_sites[index];
        if (!m_isOnCpu || site.kind != Site::Kind::Round || m_costs[index].splitShare > 0)
            return std::nullopt;
        const double rounds = m_costs[index].visits / m_costs[site.loopHead].visits;
        if (rounds < 2 || rounds > mostRounds)
            return std::nullopt;
        return CostFinding{
            Cause::ShortLoop,
            site.line,
            "a short loop",
            fmt::format(
                "This loop has only {} rounds, and can keep a CPU's compiler from running several work-items at once.",
                meanText(rounds)),
            "Give the loop constant bounds, such as -1 and 1, and put #pragma unroll before it.",
            m_workBefore[site.bodyEnd] - m_workBefore[index]};
    }

private:
    const std::vector<Site>& m_sites;
    const std::vector<SiteCost>& m_costs;
    bool m_isOnCpu;
    double m_work = 0;
    /// How often a work-item reads global memory.
    double m_reads = 0;
    /// The work of the sites before each, with that of the functions that they call.
    std::vector<double> m_workBefore;
};

std::map<std::pair<Cause, int>, CostFinding> findingsByLine(const Weigher& weigher, const Sample& sample) {
    std::map<std::pair<Cause, int>, CostFinding> byLine;
    for (std::size_t index = 0; index < sample.sites.size(); ++index) {
        for (const auto find : {&Weigher::stridedAccess, &Weigher::divergence, &Weigher::doublePrecision,
                                &Weigher::sameInAll, &Weigher::contendedAtomic, &Weigher::shortLoop}) {
            const std::optional<CostFinding> found =
                sample.sites[index].visits > 0 ? (weigher.*find)(index) : std::nullopt;
            if (!found)
                continue;
            if (const auto [known, isNew] = byLine.try_emplace({found->kind, found->line}, *found); !isNew)
                known->second.weight += found->weight;
        }
    }
    return byLine;
}

void addOfLaunch(std::vector<CostFinding>& findings, const KernelCost& cost, double work, const DeviceInfo& device) {
    if (cost.spillBytes.value_or(0) > 0)
        findings.push_back(
            {Cause::Spills, 0, "",
             fmt::format("Each work-item keeps {} in memory, for which its registers have no room or no index.",
                         byteText(*cost.spillBytes)),
             "Make its private arrays smaller, or index them only in loops that the compiler can unroll.",
             std::min(work, 10 * static_cast<double>(*cost.spillBytes))});
    // A GPU hides its waits only with some hundred work-items on each compute unit.
    if (const std::uint64_t needed = std::uint64_t{256} * device.computeUnits;
        device.kind == DeviceKind::Gpu && cost.items < needed)
        findings.push_back({Cause::SmallLaunch, 0, "",
                            fmt::format("The launch has {}, and this device needs about {} to be busy.",
                                        counted(cost.items, "work-item"), needed),
                            "Give each work-item less to do, such as one pixel in place of a row.",
                            work * (static_cast<double>(needed) / static_cast<double>(cost.items) - 1)});
}

} // namespace

std::vector<CostFinding> findingsOf(const KernelCost& cost, const std::vector<Site>& sites, const Sample& sample,
                                    const DeviceInfo& device) {
    constexpr double copiesAtLimit = 1.5;
    constexpr double leastShare = 0.03;
    constexpr std::size_t mostFindings = 6;
    if (!cost.isTooSmall && cost.copies() <= copiesAtLimit)
        return {
            {.text = "The kernel takes about as long as a copy of its bytes, so it is at the limit of this device.",
             .remedy =
                 "Only moving fewer bytes can gain much, such as by joining it with the kernel before or after it."}};
    const bool isOnCpu = device.kind == DeviceKind::Cpu;
    const Weigher weigher(sites, sample, isOnCpu);
    std::map<std::pair<Cause, int>, CostFinding> byLine = findingsByLine(weigher, sample);
    for (const int line : cost.unrolledLines)
        byLine.erase({Cause::ShortLoop, line});
    std::vector<CostFinding> findings;
    double all = weigher.work();
    for (const auto& [key, finding] : byLine)
        all += findings.emplace_back(finding).weight;
    addOfLaunch(findings, cost, all, device);
    std::erase_if(findings, [&](const CostFinding& each) { return each.weight < leastShare * all; });
    // The weights are those of a GPU. A CPU's caches take most of the cost of a stride, and it minds neither doubles
    // nor splits.
    std::ranges::stable_sort(findings, std::greater(), [&](const CostFinding& each) {
        const bool isOfGpus = each.kind == Cause::Divergence || each.kind == Cause::DoublePrecision;
        return each.weight * (!isOnCpu ? 1 : isOfGpus ? 0 : each.kind == Cause::StridedAccess ? 0.1 : 1);
    });
    findings.resize(std::min(findings.size(), mostFindings));
    return findings;
}

} // namespace umatscope
