#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/userkernel/checking/DeviceTrials.h"
#include "engine/userkernel/checking/Searching.h"
#include "engine/userkernel/instrument/Extents.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Mistake = KernelProblem::Kind;

KernelProblem layoutProblem(const std::vector<BoundArgument>& ignored) {
    std::vector<std::string> names;
    std::ranges::transform(ignored, std::back_inserter(names), &BoundArgument::name);
    return {.kind = Mistake::IgnoresLayout,
            .count = ignored.size(),
            .text = fmt::format("It does not follow {}, so it goes wrong on a part of a larger UMat",
                                listText(names, "and"))};
}

struct Trying {
    /// If not, the run itself has counted the unwritten pixels, or they cannot be told from wrong ones.
    bool isThorough = true;
    /// If not, a search has shown why two launches cannot be compared.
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

/// With a gap after each row, in which a stray access shows.
Placing spacedPlacing(const BoundArgument& /*image*/, const Shape& shape) {
    constexpr std::size_t vector = 16;
    const std::size_t step = (roundUp(shape.width, vector) + vector) * shape.pixelBytes();
    return {step, 0, step * shape.height};
}

/// An access to an image may only stray because its line ignores that image's step or offset.
KernelProblem explained(const Sighting& sighting, const std::vector<BoundArgument>& ignored, bool hasOffsets) {
    std::vector<BoundArgument> meant;
    std::ranges::copy_if(ignored, std::back_inserter(meant), [&](const BoundArgument& each) {
        return static_cast<int>(each.owner) == sighting.argument &&
               (hasOffsets || each.gets == BoundArgument::Gets::Step);
    });
    KernelProblem problem = problemOf(sighting);
    if (!meant.empty())
        std::tie(problem.kind, problem.text) = std::pair(Mistake::IgnoresLayout, layoutProblem(meant).text);
    return problem;
}

/// Where no line shows the pass, the text names it.
void addOfPass(CheckedKernel& checked, KernelProblem problem, const KernelPlan& plan) {
    if (plan.entries.size() > 1 && problem.line == 0) {
        problem.text = fmt::format("In the pass {}, {}{}", plan.passes.back().entry, lowered(problem.text.substr(0, 1)),
                                   problem.text.substr(1));
        checked.problems.push_back(problem);
    } else {
        checked.add(problem);
    }
}

void noteTried(CheckedKernel& checked, const SearchResult& result, const std::string& what) {
    if (result.sizes[0] > 0 && std::ranges::count(checked.alsoTried, what) == 0)
        checked.alsoTried.push_back(what);
}

/// A GPU may hang at a barrier that some work-items miss. An OpenCL image has no guards, and Intel's CPU runtime lets a
/// write outside it damage the heap.
bool forbidsLaunch(const SearchResult& result, const std::vector<BoundArgument>& arguments) {
    return std::ranges::any_of(result.sightings, [&](const Sighting& each) {
        return each.kind == Mistake::Barrier || (each.kind == Mistake::WriteOutside && each.argument >= 0 &&
                                                 arguments.at(each.argument).isImageObject());
    });
}

/// What launches of the kernel itself can still show. A compiler may drop the store of an undefined value.
Trying tryingAfter(const SearchResult& result) {
    Trying how;
    for (const Sighting& each : result.sightings) {
        const bool onlyStrays = each.argument >= 0 && each.kind <= Mistake::WriteOutside;
        how.isThorough &= onlyStrays;
        how.mayCompare &= onlyStrays || each.kind == Mistake::Overflow || each.kind == Mistake::Nan;
    }
    return how;
}

/// What the small image shows of the last pass.
struct SmallTrials {
    std::vector<KernelProblem> problems;
    std::vector<BoundArgument> ignored;
};

SmallTrials trySmallImage(HelpedKernel& kernel, const SearchResult& real, CheckedKernel& checked) {
    const std::size_t granule = granuleOf(kernel.job.plan, false);
    const TestImage small(kernel, granule);
    const auto searchIn = [&](const Arrangement::Placer& place, const std::string& where) {
        const LaidOut laid = small.layOut({place});
        kernel.job.trial = laid.trial;
        kernel.job.extents = extentsOf(laid.holdings, granule);
        SearchResult result = search(kernel, true, where, checked);
        noteTried(checked, result, where);
        return result;
    };
    const SearchResult whole = searchIn(spacedPlacing, "a small image of odd size");
    const bool takesSteps = std::ranges::count(small.arguments(), BoundArgument::Gets::Step, &BoundArgument::gets) > 0;
    const SearchResult part = takesSteps ? searchIn(partPlacer(granule), "a part of a larger one") : SearchResult();
    Tried tried;
    if (!forbidsLaunch(real, small.arguments()) && !forbidsLaunch(whole, small.arguments()))
        withinTime(checked, "The trial on a small image",
                   [&] { tried = tryOnDevice(kernel, small, tryingAfter(whole)); });

    SmallTrials found{.ignored = tried.ignored};
    for (const SearchResult* result : {&whole, &part}) {
        // Where the real rows have no gaps, a stray access at their ends only shows here.
        const std::vector<Rect> areas =
            real.marks.empty() || tryingAfter(*result).isThorough ? small.areasOf(*result) : std::vector<Rect>();
        for (const Sighting& sighting : result->sightings) {
            KernelProblem& problem = found.problems.emplace_back(explained(sighting, tried.ignored, result == &part));
            problem.text += problem.text.ends_with(small.sizeText()) || problem.kind == Mistake::IgnoresLayout
                                ? ""
                                : ", on a test image of " + small.sizeText() + " with other pixels";
            if (problem.kind != Mistake::IgnoresLayout)
                problem.areas = areas;
        }
    }
    // A crash says nothing new beside a mistake that has its line.
    const bool hasLines = !found.problems.empty() || !real.sightings.empty();
    std::ranges::copy_if(tried.problems, std::back_inserter(found.problems), [&](const KernelProblem& each) {
        return !hasLines || each.kind != Mistake::ReadOutside || each.item;
    });
    if (tried.varies && (whole.sizes[0] == 0 || whole.watchedShare == 0))
        found.problems.push_back(
            {.kind = Mistake::Race,
             .count = 1,
             .text = "Two equal launches give different results, as a race or an unset value makes them"});
    return found;
}

void checkPass(HelpedKernel& kernel, CheckedKernel& checked) {
    kernel.job.extents = extentsOf(kernel.job.plan, nullptr);
    const SearchResult real = search(kernel, false, "the open image", checked);
    SmallTrials small;
    withinTime(checked, "The trial on a small image", [&] { small = trySmallImage(kernel, real, checked); });
    CheckedKernel found;
    for (const Sighting& sighting : real.sightings)
        found.add(explained(sighting, small.ignored, false));
    for (const KernelProblem& problem : small.problems)
        found.add(problem);
    for (const KernelProblem& problem : found.problems)
        addOfPass(checked, problem, kernel.job.plan);
}

} // namespace

CheckedKernel checkPasses(HelpedKernel& kernel) {
    CheckedKernel checked;
    kernel.forEachPass([&] { checkPass(kernel, checked); });
    if (!checked.problems.empty() || !checked.isFinished)
        return checked;
    withinTime(checked, "The count of unwritten pixels", [&] {
        if (const std::size_t unwritten = kernel.runner.countUnwritten(kernel.call, kernel.job); unwritten > 0)
            checked.add({.kind = Mistake::Unwritten,
                         .count = unwritten,
                         .text = fmt::format("It leaves {} of the open image unwritten", counted(unwritten, "pixel"))});
    });
    return checked;
}

std::vector<KernelProblem> quickCheckPasses(HelpedKernel& kernel) {
    CheckedKernel checked;
    kernel.forEachPass([&] {
        for (const KernelProblem& problem :
             tryOnDevice(kernel, {kernel, granuleOf(kernel.job.plan, true)}, {.isThorough = false}).problems)
            addOfPass(checked, problem, kernel.job.plan);
    });
    return checked.problems;
}

} // namespace umatscope
