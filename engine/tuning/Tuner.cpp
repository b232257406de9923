#include "engine/tuning/Tuner.h"

#include "engine/base/Stopwatch.h"
#include "engine/capture/Capture.h"
#include "engine/chain/Engine.h"
#include "engine/ocl/CopyTime.h"
#include "engine/ocl/Kernel.h"
#include "engine/ocl/Status.h"
#include "engine/ops/threshold/OpenCvChoice.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/UserKernelRun.h"
#include "engine/userkernel/binding/PassSizes.h"
#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// After this much work a quick search goes on to its finals.
constexpr double quickBudgetMs = 25'000;

/// Beside saying so, a source fixes its local size by counting within groups whose size it never asks for. A captured
/// program has also sized its local memory for its own groups.
bool fixesLocalSize(const UserKernelRun& userKernel, const Capture* capture) {
    const Tokens tokens = tokensOf(userKernel.plan.source);
    const auto calls = [&](std::string_view function) { return std::ranges::count(tokens, function) > 0; };
    if (userKernel.plan.isLocalFixed || userKernel.found.limits.requiresLocalSize())
        return true;
    if (capture != nullptr && !capture->range.hasLocal())
        return false;
    const bool sharesMemory = calls("__local") || calls("local");
    return (calls("get_local_id") || calls("get_group_id")) &&
           (!calls("get_local_size") || (capture != nullptr && sharesMemory));
}

/// A pass that needs its exact global size can only have groups that divide it.
bool dividesWhereItMust(const KernelPlan& plan, WorkSize local) {
    return std::ranges::all_of(plan.passes, [&](const BoundPass& pass) {
        const NdRange range = PassSizes(plan, pass).range();
        return pass.fit != BoundPass::Fit::Exact ||
               (range.dimensions == 1 ? range.global[0] % (local.x * local.y) == 0
                                      : range.global[0] % local.x == 0 && range.global[1] % local.y == 0);
    });
}

} // namespace

std::vector<Candidate> TuningReport::allCandidates() const {
    std::vector<Candidate> all = sweep.candidates();
    if (openCv)
        all.push_back(*openCv);
    return all;
}

void Tuner::measureOpenCv(Engine& engine) {
    if (m_request.chain.takesSource() || launchChoiceOf(m_request.chain.selector().values) != LaunchChoice{})
        return;
    Candidate& candidate = m_report->openCv.emplace();
    launchAsOpenCv(candidate.config, m_report->device, m_report->shape);
    try {
        candidate.ms = measure(engine, candidate.config);
    } catch (const Error& error) {
        candidate.failure = error.what();
    }
}

const TuningReport& Tuner::step(Engine& engine) {
    const Stopwatch stopwatch;
    if (!m_report) {
        begin(engine);
        return *m_report;
    }
    Sweep& sweep = m_report->sweep;
    if (m_spentMs > quickBudgetMs)
        sweep.hurry();
    sweep.step([&](const Values& config) { return measure(engine, config); });
    m_spentMs += stopwatch.ms();
    if (sweep.isDone()) {
        if (!m_report->openCv)
            measureOpenCv(engine);
        storeWinner(engine);
    }
    return *m_report;
}

DeviceBackend& Tuner::backend(Engine& engine) const {
    return engine.devices.require(m_request.device, Needs::of(m_request.chain.steps(), m_request.source.image.shape()));
}

Evaluation Tuner::run(Engine& engine, const Grid& grid, const Values& config) const {
    Request candidate = m_request;
    candidate.asOpenCv = isOpenCvChoice(config);
    candidate.timedStep = candidate.chain.focus();
    candidate.keepsAll = candidate.chain.takesSource();
    grid.apply(config, candidate.chain.focused().values);
    return engine.evaluator.evaluate(candidate, Purpose::Background);
}

/// With the point to start from.
std::pair<Grid, Values> Tuner::thresholdGrid(Engine& engine) const {
    const StepInput stepInput = m_request.source.stepInput(backend(engine).info());
    const LaunchChoice pinned = launchChoiceOf(m_request.chain.selector().values);
    const LaunchConfig standard =
        m_request.chain.takesSource()
            ? launchChoiceOf(m_start).over(
                  launchChoiceOf(engine.evaluator.selectorValues(m_request.chain, stepInput).first).over({}))
            : pinned.over(defaultLaunch(stepInput.device, stepInput.shape.depth));
    return {Grid::ofThreshold(stepInput.device, pinned), valuesOf(standard)};
}

/// Only a run tells which local size the kernel gets, and whether it can have another.
std::pair<Grid, Values> Tuner::userKernelGrid(Engine& engine) const {
    const Values given = m_request.chain.focused().values;
    Grid grid = Grid::ofDefines(given);
    Grid withLocal = grid;
    withLocal.axes.push_back({"local-size", "Local", {given[key::localSize]}});
    Values start = withLocal.pointOf(m_start);
    start.take(withLocal.pointOf(given));
    const StepReport first = *run(engine, withLocal, start).report().userKernel();
    Values standard = grid.pointOf({{"set", UserKernelRun::of(first)->values}});
    if (!fixesLocalSize(*UserKernelRun::of(first), m_request.source.capture.get())) {
        const std::optional<WorkSize>& local = first.kernels.back().launch.local;
        // Passes can start with different local sizes, which no single one stands for.
        standard.set(key::localSize, local && UserKernelRun::of(first)->plan.passes.size() <= 1
                                         ? Value(*local)
                                         : given[key::localSize]);
        if (given.has(key::localSize))
            return {withLocal, standard};
        const auto& capture = m_request.source.capture;
        const UserKernelRun& userKernel = *UserKernelRun::of(first);
        std::size_t dimensions = capture ? capture->range.dimensions : 1;
        std::uint64_t groupLimit = userKernel.found.limits.groupLimit;
        for (const BoundPass& pass : userKernel.plan.passes) {
            dimensions = std::max(dimensions, pass.global.size());
            groupLimit = std::min(groupLimit, pass.limits.groupLimit);
        }
        grid.addLocalSizes(dimensions, groupLimit, standard[key::localSize]);
        std::erase_if(grid.axes.back().values, [&](const Value& size) {
            return size != standard[key::localSize] && isSet(size) &&
                   !dividesWhereItMust(userKernel.plan, std::get<WorkSize>(size));
        });
    }
    if (grid.axes.empty())
        throw Error("there is nothing to tune: the kernel fixes its local size, and has no line such as "
                    "\"// umat: tune TILE 8, 16, 32\"");
    return {grid, standard};
}

void Tuner::keepExpected(Evaluation& first, std::vector<std::string>& notices) {
    const Report& report = first.report();
    const UserKernelRun& userKernel = *UserKernelRun::of(*report.userKernel());
    if (const std::string unwritten = report.unwrittenText(); !unwritten.empty()) {
        throw Error(fmt::format("with your settings the kernel leaves {}, so there is no result to check others "
                                "against. Set a launch with which it is right",
                                unwritten));
    }
    if (userKernel.found.fromCapture.pixels > 0)
        notices.push_back(fmt::format("The kernel differs from the capture in {} bytes, so candidates are checked "
                                      "against its own result.",
                                      userKernel.differingBytes()));
    m_expected = first.outputOf(report.focus);
    m_expectedHash = userKernel.found.resultHash;
}

void Tuner::begin(Engine& engine) {
    const Device& device = backend(engine).device();
    const Shape& shape = m_request.source.image.shape();
    const bool isThreshold = m_request.chain.focused().operation->takesWinner;
    const auto [grid, standard] = isThreshold ? thresholdGrid(engine) : userKernelGrid(engine);
    TuningReport report{
        .device = device.info(), .shape = shape, .bytes = shape.bytes(), .sweep = Sweep(grid, standard, m_search)};
    report.isThreshold = isThreshold;
    if (device.info().traits.hasFalseClock)
        report.notices = device.info().remarks();
    if (m_request.chain.takesSource()) {
        Evaluation first = run(engine, grid, standard);
        const KernelPlan& plan = UserKernelRun::of(*first.report().userKernel())->plan;
        report.bytes = m_request.source.capture ? 0 : (plan.input().bytes() + plan.result.bytes()) / 2;
        if (!hasGivenReference())
            keepExpected(first, report.notices);
        else if (const std::size_t wrong = first.differenceFromReference().pixels; wrong > 0)
            report.notices.push_back(fmt::format("With your own settings {} pixels differ from the reference already, "
                                                 "and a candidate that does so fails.",
                                                 wrong));
    }
    if (report.hasRates())
        report.copyMs = timeCopy(device, shape.bytes());
    m_report = std::move(report);
}

void Tuner::verify(Evaluation& checked) const {
    const Report& report = checked.report();
    const auto requireNone = [](std::size_t wrong, const char* what) {
        if (wrong > 0)
            throw Error(fmt::format("{} pixels differ from {}", wrong, what));
    };
    if (const std::string unwritten = report.unwrittenText(); !unwritten.empty())
        throw Error("it leaves " + unwritten);
    if (hasGivenReference())
        requireNone(checked.differenceFromReference().pixels, "the reference");
    else if (report.userKernel() == nullptr)
        requireNone(checked.countWrong(report.focus), "the host version");
    else if (const UserKernelRun& userKernel = *UserKernelRun::of(*report.userKernel());
             userKernel.found.resultHash != m_expectedHash &&
             (m_request.tolerance == 0 || userKernel.found.fromCapture.pixels > 0))
        throw Error(fmt::format("its result is not that of your launch, and {} bytes differ from the capture",
                                userKernel.differingBytes()));
    else
        requireNone(differenceOf(checked.outputOf(report.focus), m_expected, m_request.tolerance).pixels,
                    "this kernel's result with your launch");
}

double Tuner::measure(Engine& engine, const Values& config) const {
    const auto once = [&] { return run(engine, m_report->sweep.grid(), config); };
    // The first run warms up, and leaves only the tuned step to run again. The helper process does both by itself.
    if (!m_request.chain.takesSource()) {
        once();
        backend(engine).spoilNextOutput();
    }
    Evaluation checked = once();
    verify(checked);
    if (const StepReport& tuned = checked.report().steps[checked.report().focus]; tuned.medianMs)
        return *tuned.medianMs;
    return medianOf([&] { return once().report().steps[checked.report().focus].kernelMs(); });
}

void Tuner::storeWinner(Engine& engine) {
    m_expected = {};
    const std::optional<Candidate>& winner = m_report->sweep.winner();
    if (!winner || m_request.chain.takesSource() || launchChoiceOf(m_request.chain.selector().values) != LaunchChoice{})
        return;
    try {
        engine.winners.remember(WinnerKey::of(m_report->device, m_report->shape),
                                launchChoiceOf(winner->config).over({}));
        m_report->stored = true;
    } catch (const Error& error) {
        m_report->notices.push_back(fmt::format("The winner is not stored: {}.", error.what()));
    }
}

} // namespace umatscope
