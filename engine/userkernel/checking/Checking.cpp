#include "engine/userkernel/checking/Checking.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/binding/ItemGrid.h"
#include "engine/userkernel/checking/CaptureTrials.h"
#include "engine/userkernel/checking/DeviceTrials.h"
#include "engine/userkernel/checking/Simulation.h"
#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>
#include <sstream>

namespace umatscope {
namespace {

using Mistake = KernelProblem::Kind;
using AreaFinder = std::function<std::vector<Rect>(const std::set<WorkItem>&)>;

/// `bounds` names what global accesses have to stay within.
std::string textOf(const Complaint& complaint, const std::string& bounds) {
    const std::string& memory = complaint.memory;
    switch (complaint.kind) {
    case Mistake::Race:
        return fmt::format("{} the same {} in another work-item, with {}",
                           complaint.otherLine == complaint.line ? "This line also uses"
                                                                 : fmt::format("Line {} uses", complaint.otherLine),
                           memory.empty() ? "global memory" : memory,
                           memory.empty() ? "no atomic function" : "no barrier between them");
    case Mistake::Uninitialised:
        return "It uses a value that was never set";
    case Mistake::Barrier:
        return "Not all work-items of a group reach this barrier";
    case Mistake::IgnoresLayout:
        return "Its pointer to a vector is not aligned, since a step or an offset need not be a multiple of that size";
    default:
        if (memory == "read-only")
            return "It writes to its source";
        return fmt::format("It {} outside {}", complaint.kind == Mistake::ReadOutside ? "reads" : "writes",
                           memory.empty()             ? bounds
                           : memory == "static array" ? "an array"
                                                      : "its " + memory);
    }
}

bool holds(const std::vector<KernelProblem>& problems, Mistake kind) {
    return std::ranges::count(problems, kind, &KernelProblem::kind) > 0;
}

/// One of a kind for each line is enough, which is the one that was seen most often.
void addNew(std::vector<KernelProblem>& problems, const KernelProblem& problem) {
    const auto known = std::ranges::find_if(problems, [&](const KernelProblem& each) {
        return each.kind == problem.kind && (each.line == problem.line || problem.line == 0);
    });
    if (known == problems.end())
        problems.push_back(problem);
    else if (known->line == problem.line && known->count < problem.count)
        *known = problem;
}

/// Whether a complaint only follows from another, and would distract from its cause.
bool isConsequence(const Complaint& complaint, const std::vector<Complaint>& all) {
    return std::ranges::any_of(all, [&](const Complaint& cause) {
        if (complaint.kind == Mistake::Uninitialised)
            return cause.kind == Mistake::ReadOutside || cause.kind == Mistake::Race || cause.kind == Mistake::Barrier;
        // Without padding, a write beyond a row lands on the next row's pixel.
        return complaint.kind == Mistake::Race &&
               (cause.kind == Mistake::Barrier || (cause.kind == Mistake::WriteOutside &&
                                                   cause.line == complaint.line && cause.memory == complaint.memory));
    });
}

KernelProblem problemOf(const Complaint& complaint, const std::string& text, const AreaFinder& areasOf) {
    return {complaint.kind,
            complaint.line,
            complaint.items.empty() ? std::nullopt : std::optional(*complaint.items.begin()),
            complaint.count,
            text,
            areasOf(complaint.items)};
}

/// Oclgrind does not say which buffer an access has left, so the arrays on its line are named beside the image.
std::string boundsOn(int line, const std::string& source, const TestImage& testImage) {
    std::istringstream lines(source);
    std::string code;
    for (int read = 0; read < line; ++read)
        std::getline(lines, code);
    const Tokens tokens = tokensOf(code);
    std::vector<std::string> names;
    for (const BoundArgument& argument : testImage.arguments()) {
        if ((argument.gets == BoundArgument::Gets::Table || argument.gets == BoundArgument::Gets::Buffer) &&
            std::ranges::count(tokens, argument.name) > 0)
            names.push_back(fmt::format("the {} entries of {}", testImage.entriesOf(argument), argument.name));
    }
    names.push_back("an image of " + testImage.sizeText());
    return listText(names, "or");
}

void addSimulated(CheckedKernel& checked, const Simulated& simulated,
                  const std::function<std::string(int)>& boundsOnLine, const AreaFinder& areasOf) {
    checked.leftOut = simulated.leftOut;
    for (const Complaint& complaint : simulated.complaints) {
        if (isConsequence(complaint, simulated.complaints))
            continue;
        KernelProblem problem = problemOf(complaint, textOf(complaint, boundsOnLine(complaint.line)), areasOf);
        // Oclgrind sees an unset value only where it has an effect, and the compiler where it is first read.
        for (const BuildProblem& warning :
             complaint.kind == Mistake::Uninitialised ? simulated.unsetVariables : std::vector<BuildProblem>()) {
            KernelProblem first = problem;
            first.line = warning.line;
            first.text = fmt::format("It reads {} before that is set", split(warning.message, '\'').at(1));
            addNew(checked.problems, first);
        }
        addNew(checked.problems, problem);
    }
}

KernelProblem layoutProblem(const std::vector<BoundArgument>& ignored) {
    std::vector<std::string> names;
    std::ranges::transform(ignored, std::back_inserter(names), &BoundArgument::name);
    return {.kind = Mistake::IgnoresLayout,
            .count = ignored.size(),
            .text = fmt::format("It does not follow {}, so it goes wrong on a part of a larger UMat",
                                listText(names, "and"))};
}

struct Trying {
    /// If not, the run itself has counted the unwritten pixels.
    bool isThorough = true;
    /// If not, Oclgrind has shown why two launches cannot be compared.
    bool mayCompare = true;
};

struct Tried {
    std::vector<KernelProblem> problems;
    std::vector<BoundArgument> ignored;
    /// Two equal launches gave different results.
    bool varies = false;
};

Tried tryOnDevice(HelpedKernel& kernel, const TestImage& testImage, const Trying& how) {
    Tried tried;
    try {
        DeviceTrials trials(kernel, testImage);
        tried.varies = how.mayCompare && !trials.isRepeatable();
        const bool compares = how.mayCompare && !tried.varies;
        if (compares)
            tried.ignored = trials.ignoredArguments();
        if (compares && !tried.ignored.empty())
            return {{layoutProblem(tried.ignored)}, tried.ignored};
        for (const std::optional<KernelProblem>& found :
             {trials.strayWrites(), compares ? trials.strayReads() : std::nullopt,
              how.isThorough ? trials.leftovers(compares) : std::nullopt}) {
            if (found)
                tried.problems.push_back(*found);
        }
    } catch (const KernelCrash& crash) {
        tried.problems.push_back(
            {.count = 1,
             .text = fmt::format("It reaches far outside an image of {}: {}", testImage.sizeText(), crash.what())});
    }
    return tried;
}

/// As OpenCV hands a part of a UMat over: each image with a step and an offset of its own, and aligned only as far as
/// the kernel's vectors need.
Arrangement::Placer partPlacer(std::size_t granule) {
    return [granule, number = std::size_t{0}](const BoundArgument&, const Shape& shape) mutable {
        const std::size_t unit = granule * shape.pixelBytes();
        const std::size_t step = shape.rowBytes() + (divideUp(20, granule) + 2 * number++) * unit;
        return Placing{step, 3 * step + divideUp(5, granule) * unit, (shape.height + 7) * step};
    };
}

/// On a part, a stray access may only come from a step or an offset that the line ignores.
void addStraysOfPart(CheckedKernel& checked, const Simulated& part, const TestImage& testImage,
                     const std::vector<BoundArgument>& ignored) {
    for (const Complaint& complaint : part.complaints) {
        std::vector<BoundArgument> meant;
        std::ranges::copy_if(ignored, std::back_inserter(meant), [&](const BoundArgument& each) {
            return complaint.memory.empty() &&
                   complaint.kind == (testImage.arguments()[each.owner].gets == BoundArgument::Gets::Result
                                          ? Mistake::WriteOutside
                                          : Mistake::ReadOutside);
        });
        KernelProblem problem = problemOf(
            complaint,
            meant.empty() ? textOf(complaint, "an image of " + testImage.sizeText()) : layoutProblem(meant).text,
            [&](const auto& items) { return meant.empty() ? testImage.areasOf(items) : std::vector<Rect>(); });
        problem.kind = meant.empty() ? problem.kind : Mistake::IgnoresLayout;
        addNew(checked.problems, problem);
    }
}

/// A packed image has whole vectors in each row, and an item of a stepped one may rely on the padding of its rows.
std::size_t granuleOf(const KernelPlan& plan, bool bearsPadding) {
    const BoundPass& pass = plan.passes.back();
    const bool isStepped = std::ranges::count(pass.arguments, BoundArgument::Gets::Step, &BoundArgument::gets) > 0;
    const std::size_t pixels = divideUp(plan.samplesAtOnce(pass), pass.shown.channels);
    if (plan.kind == KernelPlan::Kind::Threshold || (bearsPadding && plan.vectorWidth > 0))
        return plan.samplesAtOnce(pass);
    // OpenCV narrows its vectors until they divide the row.
    return bearsPadding || (!isStepped && pass.fit != BoundPass::Fit::RoundsUp) ? pixels
                                                                                : std::max(1, plan.vectorWidth);
}

/// Calls `check` with each pass as the plan's last.
void forEachPass(HelpedKernel& kernel, const std::function<void()>& check) {
    const KernelPlan whole = kernel.job.plan;
    for (std::size_t pass = 0; pass < whole.passes.size(); ++pass) {
        kernel.job.plan = whole.upTo(pass);
        check();
    }
}

/// Where no line shows the pass, the text names it.
void addOfPass(std::vector<KernelProblem>& all, KernelProblem problem, const KernelPlan& plan) {
    if (plan.entries.size() > 1 && problem.line == 0) {
        problem.text = fmt::format("In the pass {}, {}{}", plan.passes.back().entry, lowered(problem.text.substr(0, 1)),
                                   problem.text.substr(1));
        all.push_back(problem);
    } else {
        addNew(all, problem);
    }
}

CheckedKernel checkPass(HelpedKernel& kernel, const Patience& patience) {
    const KernelPlan& plan = kernel.job.plan;
    const std::size_t granule = granuleOf(plan, false);
    const TestImage small(kernel, granule, true);
    CheckedKernel checked;
    const auto unpadded = [](const BoundArgument&, const Shape& shape) { return Placing::packed(shape); };
    const Simulated whole = simulate(small.layOut({unpadded}).trial, {}, patience);
    addSimulated(
        checked, whole, [&](int line) { return boundsOn(line, plan.source, small); },
        [&](const auto& items) { return small.areasOf(items); });
    // A GPU may hang at such a barrier.
    if (holds(checked.problems, Mistake::Barrier))
        return checked;

    const bool seemsRepeatable =
        std::ranges::all_of(whole.complaints,
                            [&](const Complaint& each) { return each.memory.empty() && each.kind != Mistake::Race; }) &&
        !holds(checked.problems, Mistake::Uninitialised);
    const Tried tried = tryOnDevice(kernel, {kernel, granule}, {.mayCompare = seemsRepeatable});
    if (whole.isComplete && std::ranges::count(small.arguments(), BoundArgument::Gets::Step, &BoundArgument::gets) > 0)
        addStraysOfPart(checked, simulate(small.layOut({partPlacer(granule)}).trial, {.looksDeep = false}, patience),
                        small, tried.ignored);
    for (const KernelProblem& problem : tried.problems) {
        const bool isCrash = problem.kind == Mistake::ReadOutside && !problem.item;
        if (!isCrash || checked.problems.empty())
            addNew(checked.problems, problem);
    }
    if (tried.varies && !whole.isComplete)
        addNew(checked.problems,
               {.kind = Mistake::Race,
                .count = 1,
                .text = "Two equal launches give different results, as a race or an unset value makes them"});
    return checked;
}

CheckedKernel checkBound(HelpedKernel& kernel, const Patience& patience) {
    CheckedKernel all;
    forEachPass(kernel, [&] {
        const CheckedKernel checked = checkPass(kernel, patience);
        for (const KernelProblem& problem : checked.problems)
            addOfPass(all.problems, problem, kernel.job.plan);
        std::ranges::copy_if(checked.leftOut, std::back_inserter(all.leftOut),
                             [&](const std::string& text) { return std::ranges::count(all.leftOut, text) == 0; });
    });
    return all;
}

/// A work-item can loop over half an image, and a long simulation then gives way to a smaller one.
Simulated simulateSome(const TrialLaunch& trial, const Patience& patience) {
    constexpr double briefSeconds = 6;
    Simulated some = simulate(trial, {.groups = 3}, {briefSeconds, patience.stop});
    if (!some.wasTooSlow)
        return some;
    some = simulate(trial, {.looksDeep = false, .groups = 2}, patience);
    if (some.isComplete)
        some.leftOut.emplace_back(
            "Races and unset values were not looked for, since Oclgrind takes too long for them with this kernel.");
    return some;
}

/// Kernels such as Canny's let their work-items race on purpose, towards one result.
void excuseRaces(CheckedKernel& checked, const Simulated& simulated) {
    std::vector<std::string> lines;
    for (const Complaint& race : simulated.complaints) {
        if (race.kind == Mistake::Race && race.memory.empty() &&
            std::erase_if(checked.problems, [&](const KernelProblem& each) {
                return each.kind == race.kind && each.line == race.line;
            }) > 0)
            lines.push_back(std::to_string(race.line));
    }
    if (!lines.empty())
        checked.notices.push_back(fmt::format(
            "Work-items share global memory in no fixed order on line{} {}. The result still equals the capture's.",
            lines.size() > 1 ? "s" : "", listText(lines, "and")));
}

void compareWithCaptured(CheckedKernel& checked, HelpedKernel& kernel, bool simulates, const Patience& patience) {
    CaptureTrials trials(kernel);
    if (!trials.canTell()) {
        checked.leftOut.emplace_back("Other steps and offsets were not tried, and the bounds are those of the buffers, "
                                     "since the capture has no image with a step that always comes out the same.");
        return;
    }
    for (const KernelProblem& problem : trials.problems())
        addNew(checked.problems, problem);
    const auto misalignedIn = [&](bool isEdit) {
        std::vector found = simulate(trials.misaligned(isEdit), {.looksDeep = false, .groups = 2}, patience).complaints;
        std::erase_if(found, [](const Complaint& each) { return !each.isMisaligned; });
        return found;
    };
    if (const std::vector ofEdit = simulates ? misalignedIn(true) : std::vector<Complaint>();
        !ofEdit.empty() && misalignedIn(false).empty()) {
        for (const Complaint& complaint : ofEdit)
            addNew(checked.problems,
                   problemOf(complaint, textOf(complaint, {}), [](const auto&) { return std::vector<Rect>(); }));
    }
}

/// OpenCV's kernels read around a part of a UMat on purpose, so Oclgrind's bounds are those of the buffers.
CheckedKernel checkReplay(HelpedKernel& kernel, const Patience& patience) {
    const HelperReply described = kernel.ask(HelperJob::Kind::Describe);
    const KernelPlan& plan = kernel.job.plan;
    const Capture& capture = *kernel.call.stepInput.capture;
    Capture& launch = kernel.job.trial.launch = capture;
    std::tie(launch.kernel, launch.source, launch.options, launch.range) =
        std::tuple(described.found.entry, plan.source, join(plan.options, " "), replayRange(plan, capture.range));
    for (Capture::Buffer& buffer : launch.buffers)
        buffer.changed = {};

    CheckedKernel checked;
    const ItemGrid grid(plan, &capture);
    const Simulated some = simulateSome(kernel.job.trial, patience);
    addSimulated(
        checked, some, [](int) { return "its buffer"; },
        [&](const std::set<WorkItem>& items) {
            std::vector<Rect> areas;
            std::ranges::transform(items, std::back_inserter(areas),
                                   [&](const WorkItem& item) { return grid.areaOf(item); });
            return areas;
        });
    if (std::ranges::any_of(checked.problems, [](const KernelProblem& each) { return each.kind != Mistake::Race; }))
        return checked;
    try {
        const HelperReply reply = kernel.ask(HelperJob::Kind::Trial);
        if (std::ranges::equal(reply.contents, capture.buffers, {}, {}, &Capture::Buffer::after))
            excuseRaces(checked, some);
        for (std::size_t i = 0; i < capture.buffers.size(); ++i) {
            if (!reply.damage.at(i).empty())
                addNew(checked.problems, {.kind = Mistake::WriteOutside,
                                          .count = 1,
                                          .text = fmt::format("It writes {} of buffer {}", reply.damage[i], i + 1)});
        }
    } catch (const KernelCrash& crash) {
        checked.problems.push_back(
            {.count = 1, .text = fmt::format("It reaches far outside its buffers: {}", crash.what())});
    }
    if (checked.problems.empty() && plan.source != capture.source)
        compareWithCaptured(checked, kernel, some.isComplete, patience);
    return checked;
}

} // namespace

CheckedKernel checkKernel(Engine& engine, const Request& request) {
    // Oclgrind is some thousand times slower than a device, on a thousandth of the pixels.
    constexpr double leastSeconds = 30;
    CheckedKernel checked;
    withKernelOf(engine, request, [&](HelpedKernel& kernel) {
        const Patience patience{std::max(leastSeconds, kernel.call.step.values.number(key::timeLimit)), request.stop};
        checked = (request.source.capture ? checkReplay : checkBound)(kernel, patience);
    });
    std::ranges::stable_sort(checked.problems, {}, &KernelProblem::line);
    return checked;
}

std::vector<KernelProblem> quickCheckKernel(Engine& engine, const Request& request, const Report& report) {
    std::vector<KernelProblem> problems;
    if (report.userKernel() == nullptr || request.source.capture)
        return problems;
    if (const std::size_t stray = report.userKernel()->strayBytes; stray > 0) {
        const Shape& shape = report.userKernel()->gave.shape;
        problems.push_back({.kind = Mistake::WriteOutside,
                            .count = stray,
                            .text = fmt::format("It writes {} beyond the ends of the rows", counted(stray, "byte")),
                            .areas = {{shape.width - 1, 0, 1, shape.height}}});
    }
    try {
        withKernelOf(engine, request, [&](HelpedKernel& kernel) {
            forEachPass(kernel, [&] {
                for (const KernelProblem& problem :
                     tryOnDevice(kernel, {kernel, granuleOf(kernel.job.plan, true)}, {.isThorough = false}).problems)
                    addOfPass(problems, problem, kernel.job.plan);
            });
        });
    } catch (const Error&) {
        // The run itself went well, and Check names whatever has cut the quick check short.
        return problems;
    }
    return problems;
}

} // namespace umatscope
