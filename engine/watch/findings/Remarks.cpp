#include "engine/watch/findings/Remarks.h"

#include "engine/base/Files.h"
#include "engine/base/Text.h"
#include "engine/platform/System.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace umatscope {
namespace {

std::string needsGpuText() {
    return fmt::format("OpenCV takes only a GPU unless OPENCV_OPENCL_DEVICE names another device. For a "
                       "CPU, put \"{}\" before the command.",
                       thisSystem.shell == Shell::PowerShell ? "$env:OPENCV_OPENCL_DEVICE=':CPU:0';"
                                                             : "env OPENCV_OPENCL_DEVICE=:CPU:0");
}

std::vector<std::string> causesOfSilence(const Profile& profile, std::optional<LayerUse> layerUse) {
    const auto hasCause = [&](std::string_view cause) {
        return std::ranges::count(profile.lines(), cause, &Line::whyOpenClIsUnused) > 0;
    };
    if (hasCause("not-built-in"))
        return {"The program made no OpenCL call, since its OpenCV was built without OpenCL.",
                "The opencv-python wheel has it, and so has Debian's package."};
    if (hasCause("no-device"))
        return {"The program made no OpenCL call, since OpenCV has no device.", needsGpuText()};
    // These two are findings.
    if (hasCause("turned-off") || hasCause("dnn-needs-gpu"))
        return {};
    if (profile.hasScriptCalls() && std::ranges::none_of(profile.lines(), &Line::takesUMat))
        return {"The program made no OpenCL call, since OpenCV was given no UMat."};
    if (!layerUse || profile.hasScriptCalls())
        return {"The record holds no OpenCL call that builds, launches or transfers."};
    const char* const loaded =
        "UMatScope's layer was loaded, and the program made no OpenCL call that builds, launches or transfers.";
    if (*layerUse == LayerUse::LoadedByOpenCv)
        return {loaded, "OpenCV has looked for a device, and may have found none that it wanted. " + needsGpuText()};
    if (*layerUse == LayerUse::Loaded)
        return {loaded};
    return {"UMatScope's layer was never loaded, so the program has probably not used OpenCL.",
            "If it has, then its loader has no layers (ocl-icd has them from 2.3), or it runs in a container or with a "
            "cleared environment."};
}

/// `isComplete` says that no costly call was left out.
std::string verdictOfTrials(const Summary& summary, const TrialsEnd& end, bool isComplete) {
    using enum TrialsEnd::Outcome;
    if (end.outcome != Done)
        return end.outcome == Stopped     ? "The trials were stopped."
               : end.outcome == OutOfTime ? "The trials ran out of time, so a faster form may have been missed."
                                          : "The trials failed: " + clipped(end.problem, 400) + '.';
    if (!summary.edits().empty())
        return {};
    if (end.lines.empty())
        return "No other form of its calls was tried" + (end.problem.empty() ? "." : ", since " + end.problem + '.');
    const std::string forms = end.triedUMat && end.triedLibrary ? "on a Mat, on a UMat and through umatscope.cv2"
                              : end.triedUMat                   ? "on a Mat and on a UMat"
                                                                : "through umatscope.cv2";
    return fmt::format("{}The calls on {} were tried {}, and nothing made the frame clearly faster.",
                       !isComplete             ? ""
                       : summary.events() == 0 ? "Stay on the CPU. "
                                               : "No call is worth changing. ",
                       end.lines.size() == 1 ? fmt::format("line {}", end.lines.front().number)
                                             : counted(end.lines.size(), "line"),
                       forms);
}

bool isShared(const Profile& profile, const Frames& frames) {
    if (frames.all.empty())
        return false;
    const std::uint32_t start = profile.calls()[frames.all.front().firstCall].line;
    const auto elsewhere = std::ranges::count_if(
        profile.calls(), [&](const Call& call) { return call.line == start && call.thread != frames.thread; });
    return 4 * elsewhere > std::ssize(frames.all);
}

/// Advice that leaves out the costliest work must say so.
std::vector<std::string> untriedLines(const Profile& profile, const Frames& frames, const TrialsEnd& end) {
    constexpr double leastShare = 0.2;
    std::vector<std::string> remarks;
    for (const Line& line : profile.lines()) {
        const double share = frames.costOf(line).ms / frames.steadyMs();
        if (share >= leastShare && frames.costOf(line).ms >= 1 && !doesNoWork(line) && !isListed(line, end.lines))
            remarks.push_back(fmt::format("{} on {}:{} takes {} % of a frame, and was not tried.", line.function,
                                          Path(line.file).filename().string(), line.number, std::lround(100 * share)));
    }
    return remarks;
}

/// A script's hook sees every call of cv2, so the time between two calls is none of OpenCV's.
std::vector<std::string> ownCode(const Profile& profile, const Frames& frames) {
    constexpr double leastShare = 0.4;
    constexpr double leastMs = 5;
    std::vector<std::string> remarks;
    for (const Line& own : frames.ownTimes) {
        const double ms = frames.costOf(own).ms;
        if (profile.hasScriptCalls() && ms >= leastMs && ms >= leastShare * frames.steadyMs())
            remarks.push_back(fmt::format(
                "The program's own code between {}:{} and its next call of cv2 takes {} % of a frame. That "
                "time is spent outside OpenCV, such as in NumPy, a Python loop or a sleep, so look there first.",
                Path(own.file).filename().string(), own.number,
                std::min(100L, std::lround(100 * ms / frames.steadyMs()))));
    }
    return remarks;
}

} // namespace

std::vector<std::string> remarksOn(const Summary& summary, const Frames& frames, std::optional<LayerUse> layerUse) {
    std::vector<std::string> remarks =
        summary.events() == 0 ? causesOfSilence(summary.profile(), layerUse) : std::vector<std::string>();
    if (const std::optional<TrialsEnd>& end = summary.trialsEnd();
        end && (frames.hasLoop || end->outcome != TrialsEnd::Outcome::Done)) {
        const std::vector<std::string> untried = untriedLines(summary.profile(), frames, *end);
        std::ranges::move(ownCode(summary.profile(), frames), std::back_inserter(remarks));
        if (std::string verdict = verdictOfTrials(summary, *end, untried.empty()); !verdict.empty())
            remarks.push_back(std::move(verdict));
        remarks.insert(remarks.end(), untried.begin(), untried.end());
    }
    if (frames.hasLoop && isShared(summary.profile(), frames))
        remarks.emplace_back(
            "The loop also runs in other threads or processes. The frames and the savings are those of one of them.");
    if (summary.lostCalls() > 0)
        remarks.push_back("The record lacks " + counted(summary.lostCalls(), "call") +
                          ", which came faster than they could be written. The program was not held up.");
    if (summary.profile().callCount() > Profile::mostKeptCalls)
        remarks.push_back(
            fmt::format("Frames are found among the first {} calls, so a cost for a frame comes out too high.",
                        Profile::mostKeptCalls));
    return remarks;
}

} // namespace umatscope
