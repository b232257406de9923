#include "engine/userkernel/profiling/ProfileRun.h"

#include "engine/base/Statistics.h"
#include "engine/base/Text.h"
#include "engine/ocl/CopyTime.h"
#include "engine/userkernel/instrument/InstrumentedKernel.h"
#include "engine/userkernel/profiling/CostFindings.h"
#include "engine/userkernel/source/Signature.h"

#include <fmt/format.h>

#include <regex>

namespace umatscope {
namespace {

/// Only NVIDIA's compiler tells them, and only of a text that its cache does not hold. Functions such as sin have a
/// stack frame for rare arguments, so a frame counts only if the kernel has private arrays or spills.
void addRegisters(KernelCost& cost, const HelpedRun& run, bool hasPrivateArrays) {
    if (run.device.handle().getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_compiler_options") == std::string::npos)
        return;
    const std::string fresh = fmt::format("{}\n__kernel void umat_{}(void) {{}}\n", run.job.plan.source,
                                          std::chrono::system_clock::now().time_since_epoch().count());
    const std::string log =
        Program::compile(run.device, fresh, join(run.job.plan.options, " "), " -cl-nv-verbose").buildLog();
    const std::string part =
        log.substr(std::min(log.size(), log.find("Compiling entry function '" + cost.kernel + '\'')), 1000);
    static const std::regex stack(R"((\d{1,9}) bytes stack frame, (\d{1,9}) bytes spill stores)");
    static const std::regex registers(R"(Used (\d{1,9}) registers)");
    if (std::smatch found; std::regex_search(part, found, stack))
        cost.spillBytes = hasPrivateArrays || found[2] != "0" ? std::stoull(found[1]) : 0;
    if (std::smatch found; std::regex_search(part, found, registers))
        cost.registers = std::stoull(found[1]);
    else
        cost.leftOut.emplace_back("The driver has not told the registers and the spills, since it cuts its log short "
                                  "for a file with many kernels.");
}

std::vector<LineCost> linesOf(const std::vector<Site>& sites, const Sample& sample) {
    std::map<int, LineCost> lines;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const Site& site = sites[i];
        const SiteCost& cost = sample.sites[i];
        const bool isTraffic = site.space >= syntax::Space::Global;
        if (site.kind > Site::Kind::Branch && !isTraffic)
            continue;
        LineCost& line = lines.try_emplace(site.line, LineCost{site.line}).first->second;
        line.runs = std::max(line.runs, cost.visits);
        line.readBytes += site.reads ? cost.bytes : 0;
        line.writtenBytes += site.writes ? cost.bytes : 0;
        if (site.kind == Site::Kind::Access)
            line.strideBytes = std::max(line.strideBytes, cost.stride);
        if (site.maySplit() && cost.visits > 0)
            line.splitShare = std::max(line.splitShare.value_or(0), cost.splitShare);
    }
    std::vector<LineCost> all;
    all.reserve(lines.size());
    for (const auto& [number, line] : lines)
        all.push_back(line);
    return all;
}

/// A pragma, an attribute or a macro asks for it, on the loop's line or on the line before.
std::set<int> unrolledLinesOf(const std::string& source) {
    std::set<int> lines;
    for (int number = 1; const std::string& line : trimmedLines(lowered(source))) {
        if (line.find("unroll") != std::string::npos)
            lines.insert({number, number + 1});
        ++number;
    }
    return lines;
}

/// A buffer counts at most once for reading and once for writing.
std::uint64_t bytesMoved(const InstrumentedKernel& kernel, const Sample& sample) {
    std::map<std::pair<const Extent*, bool>, double> traffic;
    const std::vector<Site>& sites = kernel.rewritten().sites;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const Extent* extent = sample.sites[i].bytes > 0 ? kernel.extentOf(sample.sites[i].object) : nullptr;
        for (const bool writes : {false, true}) {
            if (extent != nullptr && (writes ? sites[i].writes : sites[i].reads))
                traffic[{extent, writes}] += sample.sites[i].bytes * static_cast<double>(kernel.items());
        }
    }
    std::uint64_t all = 0;
    for (const auto& [use, bytes] : traffic) {
        const Extent& extent = *use.first;
        const std::uint64_t held = extent.step > 0 ? (extent.bytes / extent.step + 1) * extent.rowBytes : extent.bytes;
        all += std::min(held, static_cast<std::uint64_t>(bytes));
    }
    return all;
}

} // namespace

KernelCost runProfile(HelpedStep& step, const HelpedRun& run) {
    const StagedLaunch staged = step.stage(run);
    const auto time = [&] {
        step.reset();
        return run.launch([&] { return staged.runAlone(); });
    };
    // A first launch can hide a compile.
    time();
    KernelCost cost{.kernel = staged.entry(),
                    .ms = medianOf(time),
                    .localBytes = limitsOf(staged.program(), staged.entry()).localBytes};

    // NVIDIA counts one byte for a kernel that has none.
    cost.localBytes = cost.localBytes > 1 ? cost.localBytes : 0;
    try {
        InstrumentedKernel kernel(run, [&] { return step.stage(run); });
        cost.skippedLines = kernel.skippedLines();
        kernel.build({Aim::Cost});
        kernel.launch();
        const Rewritten& copy = kernel.rewritten();
        const Sample sample =
            sampleOf(copy.sites, kernel.read<LogSlot>(kernel.head().slotsAt,
                                                      kernel.head().sampledWarps * warpItems * copy.sites.size()));
        std::tie(cost.items, cost.sampledItems, cost.leftOut) =
            std::tuple(kernel.items(), sample.items, copy.unfollowed);
        cost.lines = linesOf(copy.sites, sample);
        cost.bytes = bytesMoved(kernel, sample);
        cost.copyMs = timeCopy(run.device, std::max<std::uint64_t>(1, cost.bytes / 2));
        cost.isTooSmall = cost.copyMs < 1.5 * timeCopy(run.device, 16);
        if (cost.isTooSmall)
            cost.leftOut.emplace_back("A copy of these bytes takes hardly longer than starting it. A larger image "
                                      "shows how far the kernel is from the limit of this device.");
        addRegisters(cost, run, std::ranges::any_of(copy.sites, [](const Site& site) {
                         return site.kind == Site::Kind::Access && site.space == syntax::Space::Private;
                     }));
        cost.unrolledLines = unrolledLinesOf(run.job.plan.source);
        cost.findings = findingsOf(cost, copy.sites, sample, run.device.info());
    } catch (const Error& error) {
        throw Error(fmt::format("no copy of the kernel could count its lines: {}", error.what()), error.details());
    }
    return cost;
}

} // namespace umatscope
