#include "engine/userkernel/checking/Simulation.h"

#include "engine/base/Files.h"
#include "engine/base/Memory.h"
#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

#include <numeric>

namespace umatscope {
namespace {

/// Oclgrind keeps about 64 bytes for each byte that it watches for races.
constexpr std::size_t mostRaceBytes = std::size_t{24} << 20;
constexpr int mostReports = 50'000;

/// Not every driver's choice of groups can be known, and none may matter.
void chooseGroups(NdRange& range) {
    for (std::size_t axis = 0; axis < range.dimensions; ++axis)
        range.local.at(axis) = std::gcd(range.global.at(axis), std::uint64_t{8});
}

/// Shrinks a launch as kernels/some_groups.cl expects, and gives what that leaves out before the last group of each
/// axis.
WorkItem keepSomeGroups(Capture& launch, std::uint64_t wanted) {
    NdRange& range = launch.range;
    const std::uint64_t itemsEachWay = wanted * (range.dimensions == 1 ? 64 : range.dimensions == 2 ? 8 : 1);
    WorkItem skipped{};
    for (std::size_t axis = 0; axis < skipped.size(); ++axis) {
        const bool isUsed = axis < range.dimensions;
        const std::uint64_t groups = isUsed ? divideUp(range.global.at(axis), range.local.at(axis)) : 1;
        launch.options += fmt::format(" -D UMAT_GROUPS_{}={}", axis, groups);
        if (!isUsed)
            continue;
        const std::uint64_t kept =
            std::min<std::uint64_t>(groups, std::max(wanted, itemsEachWay / range.local.at(axis)));
        range.global.at(axis) = kept * range.local.at(axis);
        skipped.at(axis) = (groups - kept) * range.local.at(axis);
    }
    return skipped;
}

void restoreItems(std::vector<Complaint>& complaints, const NdRange& range, const WorkItem& skipped) {
    for (Complaint& complaint : complaints) {
        for (WorkItem item : std::exchange(complaint.items, {})) {
            for (std::size_t axis = 0; axis < range.dimensions; ++axis)
                item.at(axis) += item.at(axis) + range.local.at(axis) >= range.offset.at(axis) + range.global.at(axis)
                                     ? skipped.at(axis)
                                     : 0;
            complaint.items.insert(item);
        }
    }
}

std::string firstError(const Error& error) {
    const std::vector<BuildProblem> problems = parseBuildLog(error.details().buildLog);
    const auto first = std::ranges::find_if(problems, &BuildProblem::isError);
    return first != problems.end() ? first->message : error.what();
}

/// Oclgrind's build log counts the lines of what we put in front too, which a warning on the last of them reveals.
constexpr int markedLine = 1'000'000;

std::vector<BuildProblem> unsetVariablesIn(const std::string& buildLog) {
    std::vector<BuildProblem> unset;
    int linesInFront = 0;
    for (const BuildProblem& warning : parseBuildLog(buildLog)) {
        if (warning.message.starts_with("umat_mark") && warning.line != markedLine)
            linesInFront = warning.line + 1;
        else if (warning.message.find("uninitialized when used here") != std::string::npos)
            unset.emplace_back(warning).line -= linesInFront;
    }
    return unset;
}

/// The failure of the result is empty if the launch has ended. Nothing if Oclgrind is not installed.
std::optional<OclgrindLog> runOnce(const HelperJob& job, const std::vector<std::string>& flags,
                                   const Patience& patience, std::string& buildLog) {
    const Path folder = makeTemporaryFolder("umatscope-check-");
    const ScopeExit cleanUp([&] {
        std::error_code ignored;
        remove_all(folder, ignored);
    });
    // The real device has taken the kernel, so none of its limits may be lower here.
    std::vector<std::string> command =
        split(fmt::format("oclgrind --max-errors {} --max-wgsize 8192 --local-mem-size 16777216 --constant-mem-size "
                          "268435456 --global-mem-size 2147483648 --log",
                          mostReports),
              ' ');
    command.push_back((folder / "log").string());
    command.insert(command.end(), flags.begin(), flags.end());
    std::optional<HelperProcess> helper;
    std::string failure;
    bool hasTimedOut = false;
    try {
        helper.emplace(command).link().send(job.encode());
        buildLog = helper->await(patience).details.buildLog;
    } catch (const Error& error) {
        if (patience.stop.stop_requested())
            throw;
        if (!helper)
            return std::nullopt;
        failure = firstError(error);
        hasTimedOut = error.details().hasTimedOut;
    }
    OclgrindLog log = OclgrindLog::of(readFile(folder / "log").value_or(""), job.trial.launch.range.local);
    log.failure = failure.empty() ? log.failure : failure;
    log.hasTimedOut = hasTimedOut;
    return log;
}

} // namespace

Simulated simulate(TrialLaunch trial, const Simulating& how, const Patience& patience) {
    HelperJob job{.kind = HelperJob::Kind::Trial, .policy = {false, false}, .trial = std::move(trial)};
    job.trial.isSimulated = true;
    Capture& launch = job.trial.launch;
    if (!launch.range.hasLocal())
        chooseGroups(launch.range);
    const WorkItem skipped = how.groups > 0 ? keepSomeGroups(launch, how.groups) : WorkItem();
    launch.source = fmt::format(R"({}
#pragma clang diagnostic warning "-Wuninitialized"
#pragma clang diagnostic warning "-Wconditional-uninitialized"
#line {}
#warning umat_mark
#line 1
{})",
                                how.groups > 0 ? kernels::some_groups : "", markedLine, launch.source);
    // The optimiser would merge the accesses of several lines, and make up a value for one that is unset.
    // With carets, Oclgrind's Clang would print its count of warnings, our mark among them, on the terminal.
    launch.options = replaced(launch.options, "-Werror", "") + " -cl-opt-disable -fno-caret-diagnostics";

    Simulated result;
    std::size_t bytes = 0;
    for (const Capture::Buffer& buffer : launch.buffers)
        bytes += buffer.before.size();
    std::vector<std::string> flags;
    if (how.looksDeep && bytes <= mostRaceBytes)
        flags = {"--data-races", "--uninitialized"};
    else if (how.looksDeep)
        result.leftOut.push_back(
            fmt::format("Races and unset values were not looked for, since the buffers have more than {}.",
                        byteText(mostRaceBytes)));
    std::string buildLog;
    std::optional<OclgrindLog> log = runOnce(job, flags, patience, buildLog);
    result.wasTooSlow = log && log->hasTimedOut;
    // Its search for unset values knows fewer of OpenCL's functions than the rest of Oclgrind.
    if (log && !log->failure.empty() && flags.size() > 1 && !result.wasTooSlow) {
        const std::string cause = log->failure;
        if (log = runOnce(job, {flags.front()}, patience, buildLog); log->failure.empty())
            result.leftOut.push_back(
                fmt::format("Unset values were not looked for, since Oclgrind cannot follow them here ({}).", cause));
    }
    if (!log || !log->failure.empty())
        result.leftOut = {
            fmt::format("Races, unset values, barriers, overruns of local memory and the lines of all problems were "
                        "not looked for, since {}.",
                        log ? "Oclgrind cannot run this kernel (" + log->failure + ')' : "Oclgrind is not installed")};
    if (!log)
        return result;
    result.isComplete = log->failure.empty();
    result.complaints = std::move(log->complaints);
    restoreItems(result.complaints, launch.range, skipped);
    result.unsetVariables = unsetVariablesIn(buildLog);
    // Oclgrind takes some pixels that a sampler reads for unset, so with images the compiler has to agree.
    if (!launch.images.empty() && result.unsetVariables.empty() &&
        std::erase_if(result.complaints,
                      [](const Complaint& each) { return each.kind == KernelProblem::Kind::Uninitialised; }) > 0)
        result.leftOut.emplace_back(
            "Unset values were looked for only in variables, since Oclgrind cannot follow them through images.");
    return result;
}

} // namespace umatscope
