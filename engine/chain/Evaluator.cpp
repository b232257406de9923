#include "engine/chain/Evaluator.h"

#include "engine/chain/AroundGaps.h"
#include "engine/chain/ReuseReason.h"
#include "engine/devices/PlaneSamples.h"
#include "engine/ocl/Status.h"
#include "engine/ops/gaps/Gaps.h"
#include "engine/ops/mask/HostMask.h"
#include "engine/ops/threshold/OpenCvChoice.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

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

std::pair<Shape, std::vector<const Operation*>> jobOf(const Request& request) {
    std::vector<const Operation*> operations;
    std::ranges::transform(request.chain.steps(), std::back_inserter(operations), &Step::operation);
    return {request.source.image.shape(), operations};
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

std::pair<Values, LaunchSource> Evaluator::selectorValues(const Chain& chain, const Subject& input) const {
    Step step = chain.selector();
    const std::optional<LaunchConfig> winner = m_winners.find(WinnerKey::of(input.device, input.shape));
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

Evaluation Evaluator::evaluate(const Request& request, Purpose purpose, const std::function<void(Evaluation&)>& then) {
    if (auto job = jobOf(request); purpose == Purpose::Chain && std::exchange(m_job, job) != job)
        m_devices.forgetPassedOver();
    std::string reopened;
    for (;;) {
        try {
            Evaluation evaluation = attempt(request, purpose);
            if (then)
                evaluation.extend([&] { then(evaluation); });
            if (!reopened.empty())
                evaluation.report().notices.push_back(reopened);
            return evaluation;
        } catch (const Error& error) {
            // What goes wrong in a step that runs apart is for its author to see.
            if (m_backend == nullptr || request.chain.runsApart())
                throw;
            m_held.forgetSentAhead();
            if (meansLostContext(error.details().status) && reopened.empty()) {
                reopened =
                    fmt::format("{} has been opened anew after a failure ({}).", m_backend->info().name, error.what());
                m_devices.reopen(*m_backend);
            } else if (error.details().needsOtherDevice && request.device.empty()) {
                m_devices.passOver(*m_backend, error.what());
            } else if (error.details().needsOtherDevice) {
                throw Error(error.what() + std::string(". Choose another device or the host."), error.details());
            } else {
                throw;
            }
            m_backend = nullptr;
            m_earlier.reset();
        }
    }
}

Evaluation Evaluator::attempt(const Request& request, Purpose purpose) {
    if (request.source.stored().empty())
        throw Error("there is no image to threshold");
    Report report{.shape = request.source.image.shape(), .focus = request.chain.focus()};
    const std::vector<Step> steps = request.chain.steps();
    Backend& backend = m_devices.choose(request.device, Needs::of(steps, workingShape(request)), report.notices);
    report.device = backend.info();
    hold(backend, request);
    if (!m_held.notice().empty())
        report.notices.push_back(m_held.notice());

    Recording recording(m_recorder, purpose);
    m_held.convertColours(backend, m_recorder);
    runUpTo(steps.size(), steps, request);
    report.trace = recording.finish();

    std::vector planes{m_held.plane()};
    for (const Output& output : m_outputs) {
        report.steps.push_back(output.report);
        report.notices.insert(report.notices.end(), output.report.notices.begin(), output.report.notices.end());
        if (output.histogram)
            report.histogram = output.histogram;
        planes.push_back(output.plane);
    }
    if (request.source.noData)
        report.gaps = request.source.noData.count;
    if (const auto& truth = request.reference.truth; truth && !truth->gaps.empty())
        report.notices.emplace_back("Where the truth is transparent or holds no data, pixels count on neither side.");
    report.selected = inputOf(report.selectorIndex(), request);
    report.launchSource =
        request.launchesAsOpenCv() ? LaunchSource::OpenCv : selectorValues(request.chain, report.selected).second;
    // A report can be kept for long, and a table is large.
    const std::shared_ptr<const Table> objects = std::exchange(report.steps.back().table, {});
    m_outputs.pop_back();
    report.counts = m_cache.counts(Purpose::Chain);
    if (purpose == Purpose::Chain)
        m_previous = report.steps;
    return {backend,
            m_devices.host(),
            m_recorder,
            std::move(report),
            {std::move(planes), m_held.original(), m_held.grey(), objects},
            request};
}

void Evaluator::runUpTo(std::size_t end, const std::vector<Step>& steps, const Request& request) {
    m_outputs.resize(reusableOf(steps, request));
    for (Output& output : m_outputs)
        output.report.kept = true;
    const std::size_t first = m_outputs.size();
    std::vector marks{m_recorder.mark()};
    const auto explainAll = [&] {
        m_recorder.settle();
        for (std::size_t i = 0; i + 1 < marks.size(); ++i)
            explain(first + i, m_recorder.since(marks[i]).first(marks[i + 1] - marks[i]));
    };
    while (m_outputs.size() < end) {
        try {
            const std::size_t next = m_outputs.size();
            const bool waits = next + 1 == end || steps[next + 1].operation->stage == Stage::Choose;
            m_outputs.push_back(run(completed(steps[next], next, request), request, waits));
            marks.push_back(m_recorder.mark());
        } catch (const Error& error) {
            ErrorDetails details = error.details();
            details.step = m_outputs.size();
            // The outputs so far serve the next run, unless a queued launch has failed.
            if (details.status.empty())
                explainAll();
            else
                m_outputs.resize(first);
            throw Error(error.what(), details);
        }
        if (request.keepsOnlyResult)
            keepOnlyLatest(request);
        else if (!request.keepsAll)
            keepWithinBudget(request);
    }
    explainAll();
}

void Evaluator::approach(Request request, const std::function<void(ApartRunner&, const ApartRunner::Call&)>& use) {
    const std::vector<Step> steps = request.chain.steps();
    const std::size_t focus = request.chain.focus();
    DeviceBackend& backend = m_devices.require(request.device, Needs::of(steps, workingShape(request)));
    hold(backend, request);
    const Recording recording(m_recorder, Purpose::Background);
    m_held.convertColours(backend, m_recorder);
    request.timedStep = focus;
    runUpTo(focus, steps, request);
    const Step step = completed(steps[focus], focus, request);
    Plane& input = focus == 0 ? *m_held.plane() : *m_outputs.back().plane;
    use(backend.runnerFor(*step.operation),
        {step, inputOf(focus, request), input.onHost(), input.serial(), focus, false, request.stop, request.tolerance,
         earlierInput(step, input, request)});
}

void Evaluator::hold(Backend& backend, const Request& request) {
    if (!std::exchange(m_uploadsAgain, false) && &backend == m_backend && m_held.holds(request.source))
        return;
    const bool isAlike = &backend == m_backend && m_held.shape() == request.source.image.shape();
    m_backend = &backend;
    m_outputs.clear();
    if (!isAlike)
        m_held.forgetSentAhead();
    m_held.take(request.source, backend.info());
    m_devices.forEachOpen([&](DeviceBackend& device) {
        if (!isAlike)
            device.release();
        if (&device != &backend || !request.chain.runsApart())
            device.releaseHelper();
    });
}

void Evaluator::expect(const Source& source) {
    if (m_backend != nullptr && !source.stored().empty())
        m_held.sendAhead(source, *m_backend);
}

/// What the next step took on the page before, so that a kernel behind a blur compares two blurred frames.
/// Where only that page has no data, this one stands in for it, so that the no-data value is no change.
Image Evaluator::earlierInput(const Step& step, Plane& input, const Request& request) {
    if (!request.source.previous || !step.operation->looksBack(step.values))
        return {};
    const Image earlier = m_outputs.empty() ? request.source.previous->image : runOnPageBefore(request);
    const Image& gaps = request.source.previous->noData.gaps;
    const bool hasOwnGaps =
        !gaps.empty() && !gaps.isSame(request.source.noData.gaps) && earlier.shape() == input.shape();
    return hasOwnGaps ? withGapsFrom(earlier, gaps, input.onHost(), request.source.noData.gaps) : earlier;
}

Image Evaluator::runOnPageBefore(const Request& request) {
    if (!m_earlier)
        m_earlier = std::make_unique<Evaluator>(m_devices, m_cache, m_winners, m_recorder);
    const Request before{.source = *request.source.previous,
                         .chain = request.chain,
                         .stop = request.stop,
                         .chosen = request.chosen,
                         .mayBeBlank = true};
    m_earlier->hold(*m_backend, before);
    const Recording apart(m_recorder, Purpose::Background);
    m_earlier->m_outputs.resize(std::min(m_earlier->m_outputs.size(), m_outputs.size()));
    m_earlier->runUpTo(m_outputs.size(), request.chain.steps(), before);
    return m_earlier->m_outputs.back().plane->onHost();
}

/// The steps before it must have their outputs.
Subject Evaluator::inputOf(std::size_t step, const Request& request) const {
    if (step == 0)
        return request.source.subject(m_backend->info());
    return {m_outputs[step - 1].report.gave, m_backend->info()};
}

/// With all values as they will be used. They can depend on what the step before it gave.
Step Evaluator::completed(Step step, std::size_t index, const Request& request) const {
    const Subject input = inputOf(index, request);
    step.values =
        step.operation->stage == Stage::Select ? selectorValues(request.chain, input).first : step.withDefaults(input);
    if (step.operation->stage == Stage::Select && request.launchesAsOpenCv())
        launchAsOpenCv(step.values, input.device, input.shape);
    settle(step, input.shape);
    if (index > 0)
        step.values.take(m_outputs[index - 1].chosen);
    return step;
}

/// How many of the first steps need not run again.
std::size_t Evaluator::reusableOf(const std::vector<Step>& steps, const Request& request) const {
    const std::size_t most = std::min(m_outputs.size(), request.timedStep.value_or(steps.size() - 1));
    std::size_t reusable = 0;
    for (std::size_t i = 0; i < most && m_outputs[i].report.step == completed(steps[i], i, request); ++i) {
        // Whoever looks at the result also looks at what the selector took and gave.
        const bool isNeeded = request.keepsAll || request.shownStep == i ||
                              steps[i].operation->stage == Stage::Select ||
                              steps[i + 1].operation->stage == Stage::Select;
        if (m_outputs[i].plane)
            reusable = i + 1;
        else if (isNeeded)
            break;
    }
    return reusable;
}

Evaluator::Output Evaluator::run(const Step& step, const Request& request, bool waits) {
    const Operation& operation = *step.operation;
    if (operation.takes.front().kind == DataKind::Mask)
        resolveKind();
    const std::shared_ptr<Plane> input = m_outputs.empty() ? m_held.plane() : m_outputs.back().plane;
    const Subject subject = inputOf(m_outputs.size(), request);
    Output output{.plane = input};
    StepReport& done = output.report;
    done.step = step;
    done.gave = subject;
    done.inputSerial = input->serial();
    if (const std::string why = whyUnfit(operation.takes.front(), subject); !why.empty()) {
        if (operation.givesImage())
            requireFit(operation, subject);
        // A result that cannot be measured is still a result.
        done.notices.push_back("Counting objects " + why + '.');
        return output;
    }

    const Image previous = earlierInput(step, *input, request);
    m_backend->bringIn(step, *input);
    const Stopwatch stopwatch;
    if (operation.stage == Stage::Choose) {
        const Timed timed(m_recorder, Event::Kind::Analysis, "histogram");
        PlaneSamples samples(*m_backend, m_recorder, *input, step.values, request.stop);
        Chosen chosen = choiceOf(step, samples, request);
        output.histogram = samples.counted();
        output.chosen = std::move(chosen.values);
        done.notices = std::move(chosen.notices);
    } else {
        const Timed timed(m_recorder, Event::Kind::Step, operation.name);
        const std::size_t place = m_outputs.size();
        StepCall call{step,
                      *input,
                      m_held.otherInputOf(operation),
                      subject,
                      request.stop,
                      place,
                      request.timedStep == place,
                      request.tolerance,
                      previous,
                      request.source.measurand};
        if (operation.measuresObjects() && m_held.grey()->isOnHost())
            call.measurand.grey = m_held.grey()->onHost();
        Made made = input->gaps ? runAroundGaps(*m_backend, call, input, request) : m_backend->run(call);
        static_cast<StepFindings&>(done) = std::move(made.found);
        if (done.table) {
            done.objects = done.table->size;
        } else {
            output.plane = made.plane;
            output.plane->gaps = input->gaps;
            done.gave = contentOf(done, subject, *output.plane);
        }
        if (waits)
            m_recorder.settle();
    }
    if (const std::string advice = operation.advise != nullptr ? operation.advise(step.values, subject) : "";
        !advice.empty())
        done.notices.push_back(advice);
    done.ms = stopwatch.ms();
    return output;
}

/// Looks at the latest output's pixels, if only they can tell whether it is a mask.
void Evaluator::resolveKind() {
    Content& content = m_outputs.back().report.gave;
    if (content.kind != DataKind::Unknown)
        return;
    if (const std::optional<double> value = maskValueOf(m_outputs.back().plane->onHost())) {
        content.kind = DataKind::Mask;
        // An empty mask does not show its value.
        content.maskValue = *value != 0 ? *value : content.maskValue != 0 ? content.maskValue : content.range.highest;
    }
}

/// Gives the step its kernels and their time, with the reason for each that the cache could only call "same program".
void Evaluator::explain(std::size_t step, std::span<Event> events) {
    StepReport& done = m_outputs[step].report;
    if (done.step.operation->stage == Stage::Choose)
        return;
    const bool isNewImage = m_previous.empty() || m_previous.front().inputSerial != m_held.plane()->serial();
    for (Event& event : events) {
        // A queued kernel counts for its own step, and not for the one that waited.
        done.ms += event.launch() != nullptr ? event.launch()->hostMs - event.ms : 0;
        if (event.lookup() == nullptr || !event.lookup()->sameProgram)
            continue;
        Lookup lookup = *event.lookup();
        lookup.reason = reuseReason(m_previous, step, done, lookup, isNewImage);
        event.facts = Event::of(std::move(lookup), event.startMs).facts;
    }
    done.kernels = kernelsOf(events);
}

/// The next step then finds the buffer of the step before the latest free.
void Evaluator::keepOnlyLatest(const Request& request) {
    for (Output& output : m_outputs) {
        if (output.plane != m_outputs.back().plane)
            output.plane.reset();
    }
    if (m_outputs.back().plane != m_held.plane() &&
        std::ranges::none_of(request.chain.row, &Operation::measuresObjects, &Step::operation))
        m_held.plane()->leaveDevice();
}

/// Drops the earliest outputs, which the most steps follow. The latest one and its input always stay, and so do the
/// selector's and the one that is shown.
void Evaluator::keepWithinBudget(const Request& request) {
    if (m_outputs.size() <= 2)
        return;
    const std::uint64_t room = m_budget ? *m_budget : m_backend->budget();
    std::set<const Plane*> needed{m_outputs.back().plane.get(), (m_outputs.end() - 2)->plane.get()};
    for (std::size_t i = 1; i <= m_outputs.size(); ++i) {
        if (m_outputs[i - 1].report.step.operation->stage == Stage::Select)
            needed.insert({m_outputs[i - 1].plane.get(), i > 1 ? m_outputs[i - 2].plane.get() : nullptr});
    }
    if (request.shownStep && *request.shownStep < m_outputs.size())
        needed.insert(m_outputs[*request.shownStep].plane.get());
    std::uint64_t bytes = 0;
    for (auto& output : std::views::reverse(m_outputs)) {
        if (output.plane && output.report.step.operation->givesImage())
            bytes += output.plane->shape().bytes();
        if (bytes > room && !needed.contains(output.plane.get()))
            output.plane.reset();
    }
}

} // namespace umatscope
