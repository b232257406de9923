#include "engine/chain/FrameRun.h"

#include "engine/devices/PlaneSamples.h"
#include "engine/ops/mask/HostMask.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "engine/ops/threshold/OpenCvChoice.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <ranges>

namespace umatscope {
namespace {

/// Throws unless the values suit their parameters and the image.
void settle(Step& step, const Shape& input) {
    for (const Parameter& parameter : step.operation->parameters) {
        if (const Value& value = step.values[parameter.name]; isSet(value) && !accepts(parameter.domain, value))
            throw Error(fmt::format("{} takes {}, not {}", parameter.spoken(), expectation(parameter.domain),
                                    valueText(value)));
    }
    if (step.operation->settle != nullptr)
        step.operation->settle(step.values, input);
}

/// What the step declares, corrected by what it has turned out to give.
Content contentOf(const StepReport& done, const Content& input, Plane& output) {
    Content content = done.step.gives(input);
    content.shape = output.shape();
    if (const Depth depth = content.shape.depth; done.range || depth != input.shape.depth)
        content.range = done.range ? *done.range
                        : depth == Depth::U8
                            ? limits(depth)
                            : output.validSamplesIn({0, 0, content.shape.width, content.shape.height}).range();
    return content;
}

Chosen choiceOf(const Step& step, PlaneSamples& samples, const Request& request) {
    Chosen chosen = request.chosen ? *request.chosen : step.operation->choose(samples, step.values);
    if (!chosen.objection.empty() && !request.mayBeBlank)
        throw Error(chosen.objection);
    if (!chosen.objection.empty())
        chosen.notices.push_back("Nothing is selected, since " + chosen.objection + '.');
    return chosen;
}

} // namespace

std::pair<Values, LaunchSource> tunedValues(const Chain& chain, const StepInput& input, const WinnerStore& winners) {
    Step step = chain.selector();
    const std::optional<LaunchConfig> winner = winners.find(WinnerKey::of(input.device, input.shape));
    // Winners are the threshold's, and say nothing of another kernel.
    const Values tuned = winner && step.operation->takesWinner ? valuesOf(*winner) : Values();
    LaunchSource source = LaunchSource::Default;
    for (const Parameter& parameter : step.operation->parameters) {
        if (parameter.isTunable && step.values.has(parameter.name)) {
            source = LaunchSource::User;
        } else if (parameter.isTunable && tuned.has(parameter.name)) {
            source = std::max(source, LaunchSource::Tuned);
            step.values.set(parameter.name, tuned[parameter.name]);
        }
    }
    return {step.withDefaults(input), source};
}

FrameRun::FrameRun(const Context& context, const Source& source, std::shared_ptr<Plane> sent,
                   std::unique_ptr<FrameRun> latest)
    : m_context(context), m_held(source, context.backend.info(), std::move(sent)) {
    if (latest)
        m_held.shareNoDataWith(latest->m_held);
    if (latest && source.previous && latest->isRunOf(*source.previous))
        m_before = std::move(latest);
    forgetFramesBefore(source);
}

bool FrameRun::isRunOf(const Source& source) const {
    return m_held.source().isSameFrame(source) &&
           (!source.previous || (m_before && m_before->isRunOf(*source.previous)));
}

/// Keeps only as many runs of earlier frames as the source has.
void FrameRun::forgetFramesBefore(const Source& source) {
    if (!source.previous)
        m_before.reset();
    else if (m_before)
        m_before->forgetFramesBefore(*source.previous);
}

StepInput FrameRun::inputOf(std::size_t step, const Request& request) const {
    const DeviceInfo& device = m_context.backend.info();
    return step == 0 ? request.source.stepInput(device) : StepInput{m_outputs[step - 1].report.gave, device};
}

void FrameRun::runUpTo(std::size_t end, const std::vector<Step>& steps, const Request& request) {
    Recorder& recorder = m_context.recorder;
    m_held.convertColours(m_context.backend, recorder);
    m_outputs.resize(reusableOf(end, steps, request));
    for (Output& output : m_outputs)
        output.report.kept = true;

    const std::size_t first = m_outputs.size();
    const auto explainAll = [&] {
        timeFrom(first);
        for (std::size_t step = first; step < m_outputs.size(); ++step)
            explain(step);
    };
    try {
        // Completing drops the outputs from a step whose buffers were too small, so the loop comes to that step again.
        while (m_outputs.size() < end || !completeQueued()) {
            if (hasQueued() && !steps[m_outputs.size()].operation->takesQueuedInput && !completeQueued())
                continue;
            const std::size_t mark = recorder.mark();
            m_outputs.push_back(runNext(end, steps, request));
            m_outputs.back().marks = {mark, recorder.mark()};
            dropOutputs(steps, request);
        }
    } catch (const Error& error) {
        ErrorDetails details = error.details();
        details.step = std::min(m_outputs.size(), end - 1);
        // The outputs so far serve the next run, unless a launch has failed or is still queued.
        if (details.status.empty() && !hasQueued()) {
            recorder.settle();
            explainAll();
        } else {
            m_outputs.resize(first);
        }
        throw Error(error.what(), details);
    }
    explainAll();
}

void FrameRun::withNextCall(const std::vector<Step>& steps, const Request& request,
                            const std::function<void(const StepCall&)>& use) {
    const std::size_t place = m_outputs.size();
    const Step step = completed(steps[place], place, request);
    const Operands operands = operandsOf(step, steps, request);
    use({step, *operands.input, operands.other.get(), inputOf(place, request), request.stop, place, false,
         request.tolerance});
}

/// What the next step took on the frame before, so that a step behind a blur compares two blurred frames.
/// Where only that frame has no data, this one stands in for it, so that the no-data value is no change.
std::shared_ptr<Plane> FrameRun::inputOnFrameBefore(const std::vector<Step>& steps, const Request& request) {
    const std::size_t place = m_outputs.size();
    std::shared_ptr<Plane> input = inputOf(place);
    if (!request.source.previous)
        return input;
    const Request before{.source = *request.source.previous,
                         .chain = request.chain,
                         .keepsOnlyResult = request.keepsOnlyResult,
                         .stop = request.stop,
                         .chosen = request.chosen,
                         .mayBeBlank = true,
                         .choosesOnHost = request.choosesOnHost};
    if (!m_before)
        m_before = std::make_unique<FrameRun>(m_context, before.source);
    if (m_before->m_outputs.empty() || m_before->reusableOf(place, steps, before) < place) {
        const Recording beside(m_context.recorder, Purpose::Background);
        m_before->runUpTo(place, steps, before);
    }

    std::shared_ptr<Plane> earlier = m_before->inputOf(place);
    const Image& noDataMask = before.source.noData.mask;
    if (earlier->shape() != input->shape())
        return input;
    if (noDataMask.empty() || noDataMask.isSame(request.source.noData.mask))
        return earlier;
    return std::make_shared<Plane>(
        withNoDataFrom(earlier->onHost(), noDataMask, input->onHost(), request.source.noData.mask));
}

Operands FrameRun::operandsOf(const Step& step, const std::vector<Step>& steps, const Request& request) {
    return {inputOf(m_outputs.size()),
            step.looksBack() ? inputOnFrameBefore(steps, request) : m_held.otherInputOf(*step.operation)};
}

/// With all values as they will be used. They can depend on what the step before it gave.
Step FrameRun::completed(Step step, std::size_t index, const Request& request) const {
    const StepInput input = inputOf(index, request);
    step.values = step.operation->stage == Stage::Select ? tunedValues(request.chain, input, m_context.winners).first
                                                         : step.withDefaults(input);
    if (step.operation->stage == Stage::Select && request.launchesAsOpenCv())
        launchAsOpenCv(step.values, input.device, input.shape);
    settle(step, input.shape);
    if (index > 0)
        step.values.take(m_outputs[index - 1].chosen);
    return step;
}

/// How many of the first steps, up to `end`, need not run again.
std::size_t FrameRun::reusableOf(std::size_t end, const std::vector<Step>& steps, const Request& request) const {
    const std::size_t most = std::min({m_outputs.size(), end, request.timedStep.value_or(steps.size() - 1)});
    std::size_t reusable = 0;
    for (std::size_t i = 0; i < most && m_outputs[i].report.step == completed(steps[i], i, request); ++i) {
        // Whoever looks at more than the result also looks at what the selector took and gave.
        const bool isNeeded = !request.keepsOnlyResult && (request.keepsAll || request.shownStep == i ||
                                                           steps[i].operation->stage == Stage::Select ||
                                                           steps[i + 1].operation->stage == Stage::Select);
        if (m_outputs[i].plane && (m_outputs[i].operands.input || !request.keepsAll))
            reusable = i + 1;
        else if (isNeeded)
            break;
    }
    return reusable;
}

FrameRun::Output FrameRun::runNext(std::size_t end, const std::vector<Step>& steps, const Request& request) {
    const std::size_t place = m_outputs.size();
    const Step step = completed(steps[place], place, request);
    const Operation& operation = *step.operation;
    if (operation.takes.front().kind == DataKind::Mask)
        resolveKind();
    const StepInput stepInput = inputOf(place, request);
    Output output{.plane = inputOf(place)};
    StepReport& done = output.report;
    done.step = step;
    done.gave = stepInput;
    done.inputSerial = output.plane->serial();
    if (operation.givesImage()) {
        requireFit(operation, stepInput);
    } else if (const std::string why = whyUnfit(operation.takes.front(), stepInput); !why.empty()) {
        // A result that cannot be measured is still a result.
        done.notices.push_back("Counting objects " + why + '.');
        return output;
    }

    Operands operands = operandsOf(step, steps, request);
    const auto isNext = [&](std::size_t ahead, const auto& has) {
        return place + ahead < end && has(*steps[place + ahead].operation);
    };
    const auto takesQueued = [](const Operation& later) { return later.takesQueuedInput; };
    StepCall call{step,
                  *operands.input,
                  operands.other.get(),
                  stepInput,
                  request.stop,
                  place,
                  request.timedStep == place,
                  request.tolerance,
                  request.source.measurand,
                  true,
                  isNext(1, [](const Operation& later) { return later.takes.front().kind == DataKind::Mask; }),
                  place > 0 ? m_outputs.back().queued.chosenOnDevice : cl::Buffer()};
    if (operation.measuresObjects() && m_held.grey()->isOnHost())
        call.measurand.grey = m_held.grey()->onHost();

    m_context.backend.bringIn(step, call.input);
    output.startMs = nowMs();
    if (operation.stage == Stage::Choose) {
        // With no step behind the selection, the choice on the device would spare no wait that costs anything.
        choose(output, call, isNext(1, takesQueued) && isNext(2, takesQueued), request);
    } else {
        const Timed timed(m_context.recorder, Event::Kind::Step, operation.name);
        const std::shared_ptr<Plane> input = operands.input;
        output.queued = runOnValidPixels(m_context.backend, call, request.source.noData.value, operands);
        static_cast<StepFindings&>(done) = std::exchange(output.queued.found, {});
        if (output.queued.plane) {
            output.plane = std::exchange(output.queued.plane, {});
            done.gave = contentOf(done, stepInput, *output.plane);
        }
        if (place + 1 == end)
            m_context.recorder.settle();
    }
    if (request.keepsAll)
        output.operands = std::move(operands);
    if (const std::string advice = operation.advise != nullptr ? operation.advise(step.values, stepInput) : "";
        !advice.empty())
        done.notices.push_back(advice);
    output.endMs = nowMs();
    return output;
}

void FrameRun::choose(Output& output, StepCall call, bool mayQueue, const Request& request) {
    PlaneSamples samples(m_context.backend, m_context.recorder, call.input, call.step.values, request.stop);
    if (mayQueue && !request.choosesOnHost && !request.chosen && !request.launchesAsOpenCv() && !samples.isCounted()) {
        const Timed timed(m_context.recorder, Event::Kind::Analysis, "histogram", Helping::Launches::Queued);
        call.other = call.input.noDataMask.get();
        output.queued = m_context.backend.queueChoice(call);
        if (!output.queued.completions.empty())
            return;
    }
    const Timed timed(m_context.recorder, Event::Kind::Analysis, "histogram");
    Chosen chosen = choiceOf(call.step, samples, request);
    output.histogram = samples.counted();
    output.chosen = std::move(chosen.values);
    output.report.notices = std::move(chosen.notices);
}

bool FrameRun::hasQueued() const {
    return std::ranges::any_of(m_outputs, [](const Output& output) { return !output.queued.completions.empty(); });
}

/// Waits for the device, and gives each step what it had left to that. False if a step has to run again.
bool FrameRun::completeQueued() {
    m_context.recorder.settle();
    for (std::size_t step = 0; step < m_outputs.size(); ++step) {
        Output& output = m_outputs[step];
        for (const StepResult::Completion& complete : std::exchange(output.queued.completions, {})) {
            if (complete(output.queued))
                continue;
            m_outputs.resize(step);
            return false;
        }
        if (output.queued.found.table)
            output.report.table = output.queued.found.table;
        if (output.report.table)
            output.report.objects = output.report.table->size;
        if (output.queued.chosenOnDevice() != nullptr)
            completeChoice(step);
        output.queued = {};
    }
    return true;
}

/// The selector behind that step ran with a value that the host did not know yet.
void FrameRun::completeChoice(std::size_t step) {
    Output& output = m_outputs[step];
    output.histogram = std::make_shared<const CountedHistogram>(
        CountedHistogram{std::move(output.queued.histogram), kernelsOf(eventsOf(output))});
    output.chosen = std::move(output.queued.chosen.values);
    output.report.notices = std::move(output.queued.chosen.notices);
    if (step + 1 < m_outputs.size())
        m_outputs[step + 1].report.step.values.take(output.chosen);
}

/// Looks at the latest output's pixels, if only they can tell whether it is a mask.
void FrameRun::resolveKind() {
    Content& content = m_outputs.back().report.gave;
    if (content.kind != DataKind::Unknown)
        return;
    if (const std::optional<double> value = maskValueOf(m_outputs.back().plane->onHost())) {
        content.kind = DataKind::Mask;
        // An empty mask does not show its value.
        content.maskValue = *value != 0 ? *value : content.maskValue != 0 ? content.maskValue : content.range.highest;
    }
}

std::set<const Plane*> FrameRun::neededPlanes(const std::vector<Step>& steps, const Request& request) const {
    std::set<const Plane*> needed{m_outputs.back().plane.get()};
    for (std::size_t i = 0; i <= m_outputs.size() && i < steps.size(); ++i) {
        const bool isLookedAt = !request.keepsOnlyResult && i < m_outputs.size() &&
                                (steps[i].operation->stage == Stage::Select || i + 1 == m_outputs.size());
        // The next frame takes the input of a step that looks back, and a queued step may have to run again.
        if (isLookedAt || steps[i].looksBack() ||
            (i < m_outputs.size() && steps[i].operation->stage != Stage::Choose &&
             !m_outputs[i].queued.completions.empty()))
            needed.insert(inputOf(i).get());
        if (isLookedAt || (request.shownStep == i && i < m_outputs.size()))
            needed.insert(m_outputs[i].plane.get());
    }

    return needed;
}

/// Drops the earliest outputs, which the most steps follow, until the rest fits the budget. A later step then finds
/// their buffers free.
void FrameRun::dropOutputs(const std::vector<Step>& steps, const Request& request) {
    if (request.keepsAll || (m_outputs.size() <= 2 && !request.keepsOnlyResult))
        return;
    const std::set<const Plane*> needed = neededPlanes(steps, request);
    const std::uint64_t room = request.keepsOnlyResult ? 0
                               : m_context.budget      ? *m_context.budget
                                                       : m_context.backend.budget();
    std::uint64_t bytes = 0;
    for (Output& output : std::views::reverse(m_outputs)) {
        if (output.plane && output.report.step.operation->givesImage())
            bytes += output.plane->shape().bytes();
        if (bytes > room && !needed.contains(output.plane.get()))
            output.plane.reset();
    }
    if (request.keepsOnlyResult && !needed.contains(m_held.plane().get()) &&
        std::ranges::none_of(steps, &Operation::measuresObjects, &Step::operation))
        m_held.plane()->leaveDevice();
}

} // namespace umatscope
