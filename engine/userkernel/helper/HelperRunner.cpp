#include "engine/userkernel/helper/HelperRunner.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/binding/Binding.h"
#include "engine/userkernel/binding/Corrections.h"
#include "engine/userkernel/binding/PassSizes.h"
#include "engine/userkernel/helper/LikelyCause.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

bool includesFiles(const std::string& source) {
    return std::ranges::any_of(split(source, '\n'), [](std::string line) {
        std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
        return line.starts_with("#include");
    });
}

/// One that nobody looks at any more, or else a new one.
std::shared_ptr<SharedImage> freeResult(std::vector<std::shared_ptr<SharedImage>>& results, const Shape& shape) {
    std::erase_if(results, [&](const auto& result) { return result->shape() != shape; });
    const auto idle = std::ranges::find_if(results, [](const auto& result) { return !result->isLent(); });
    return idle != results.end() ? *idle : results.emplace_back(std::make_shared<SharedImage>(shape));
}

const std::string& textOf(const Step& step) {
    static const std::string none;
    const auto* file = std::get_if<SourceFile>(&step.values[key::kernel]);
    return file != nullptr ? *file->text : none;
}

/// The images beside the step's input, as the plan takes them.
std::map<std::string, Image> furtherImages(const StepCall& call, const KernelPlan& plan) {
    NamedImages files =
        plan.inputs.size() > 1 ? call.step.values.find(key::input).value_or(NamedImages()) : NamedImages();
    if (plan.inputs.contains(previousSource) && !files.contains(previousSource)) {
        const StepInput& input = call.stepInput;
        files[previousSource] = {{},
                                 (call.other != nullptr ? *call.other : call.input).onHost(),
                                 input.earlierColours.shape() == input.colours.shape() ? input.earlierColours
                                                                                       : input.colours};
    }
    std::map<std::string, Image> images;
    for (const auto& [name, file] : files)
        images[name] = plan.takesColours && plan.colours.contains(name) ? file.colours : file.image;
    return images;
}

/// A kernel that turns stored values into floats mostly keeps their range, unless it makes 1 of white.
std::optional<Range> shownRangeOf(const KernelPlan& plan, const Image& result) {
    if (plan.passes.empty())
        return std::nullopt;
    if (plan.passes.back().shown.range || !plan.mayKeepRange)
        return plan.passes.back().shown.range;
    // A bright sample in the middle row spares the scan of the whole result.
    const bool isBright = finiteRange(result.view({0, result.height() / 2, result.width(), 1})).highest > 2;
    return isBright || finiteRange(result).highest > 2 ? std::optional(plan.inputRange) : std::nullopt;
}

/// An exact range on a large image with prime sides leaves most of a GPU idle.
void noteSmallGroups(const KernelPlan& plan, std::vector<std::string>& notices) {
    for (const BoundPass& pass : plan.passes) {
        if (const std::uint64_t group = PassSizes(plan, pass).largestGroup();
            group < 8 && plan.result.pixels() > 100'000)
            notices.push_back(fmt::format(
                "The kernel {} needs its exact global size, which no group of more than {} divides on this image. "
                "That is slow on a GPU. A kernel that checks its bounds gets whole groups.",
                pass.entry, counted(group, "work-item")));
    }
}

} // namespace

HelperRunner& HelperRunner::of(DeviceResources& resources) {
    if (!resources.helper)
        resources.helper = std::make_unique<HelperRunner>(resources);
    return dynamic_cast<HelperRunner&>(*resources.helper);
}

HelperJob HelperRunner::jobFor(const StepCall& call, HelperReply* building) {
    HelperJob job{.deviceIdentity = m_device.info().identity(),
                  .plan = planOf(call.step, call.stepInput),
                  .cacheFolder = m_cache.store().folder().string(),
                  .policy = m_cache.policy(),
                  .cacheGeneration = m_cache.generation(),
                  .makesBinariesInHelper = static_cast<bool>(m_cache.hooks().makeBinary),
                  .slot = call.slot,
                  .inputSerial = call.input.serial(),
                  .view = call.stepInput.view ? *call.stepInput.view : BufferView(),
                  .wantsMedian = call.wantsMedian,
                  .tolerance = call.tolerance};
    // The key cannot see included files, so such a program must not outlive the helper.
    job.policy.disk = job.policy.disk && !includesFiles(job.plan.source);
    if (job.plan.kind != KernelPlan::Kind::Replay)
        bind(call, job, building);
    return job;
}

void HelperRunner::bind(const StepCall& call, HelperJob& job, HelperReply* building) {
    KnownBinding& known = m_slots[call.slot].binding;
    KernelPlan key = job.plan;
    key.inputRange = {};
    for (auto& [name, value] : key.values)
        value = 0;
    const bool isBuilt = std::tie(key.source, key.options, key.entries, key.kind, job.cacheGeneration) ==
                         std::tie(known.unbound.source, known.unbound.options, known.unbound.entries,
                                  known.unbound.kind, known.cacheGeneration);
    if (!isBuilt || key != known.unbound) {
        std::vector<BuiltKernel> kernels = std::exchange(known, {}).kernels;
        if (!isBuilt) {
            HelperJob inspection = job;
            inspection.kind = HelperJob::Kind::Inspect;
            HelperReply reply = send(call, inspection, {});
            kernels = reply.kernels;
            if (job.followsInspection = building != nullptr; job.followsInspection)
                *building = std::move(reply);
        }
        known = {key, job.cacheGeneration, kernels, boundPlan(job.plan, kernels, textOf(call.step), m_device.info())};
    }
    known.bound.values = job.plan.values;
    known.bound.inputRange = job.plan.inputRange;
    job.plan = known.bound;
}

KernelPlan HelperRunner::rivalPlan(const StepCall& call, const Step& rival) {
    HelperJob job = jobFor(call);
    Step alike = rival;
    alike.values.set(key::input, call.step.values[key::input]);
    job.plan = planOf(alike, call.stepInput);
    job.kind = HelperJob::Kind::Inspect;
    job.isRival = true;
    return job.plan.kind == KernelPlan::Kind::Replay
               ? job.plan
               : boundPlan(job.plan, send(call, job, {}).kernels, textOf(rival), m_device.info());
}

/// Puts the input, or the capture, into shared memory if it is new.
void HelperRunner::share(const StepCall& call, const KernelPlan& plan, Slot& slot) const {
    if (call.stepInput.capture == slot.capture &&
        (call.stepInput.capture || (call.input.serial() == slot.inputSerial && plan.takesColours == slot.holdsColours)))
        return;
    const Image& pixels = plan.takesColours ? call.stepInput.colours : call.input.onHost();
    const Timed timed(m_device.recorder(), Event::Kind::Upload, "shared memory");
    if (call.stepInput.capture) {
        slot.input = shareBytes(ByteWriter()(*call.stepInput.capture).bytes());
    } else {
        if (slot.capture || !slot.input || slot.input->shape() != pixels.shape())
            slot.input = std::make_shared<SharedImage>(pixels.shape());
        copyPixels(pixels, slot.input->pixels());
    }
    slot.capture = call.stepInput.capture;
    slot.inputSerial = call.input.serial();
    slot.holdsColours = plan.takesColours;
}

HelperReply HelperRunner::exchange(const StepCall& call, const HelperJob& job, const SharedImage* result) {
    constexpr std::size_t mostFurther = Link::mostFiles - 2;
    requireWeights(job.plan);
    Slot& slot = m_slots[call.slot];
    share(call, job.plan, slot);
    std::vector files{&slot.input->file()};
    const std::map<std::string, Image> further = furtherImages(call, job.plan);
    if (further.size() > mostFurther)
        throw Error(
            fmt::format("a kernel can have {} further sources, and this one is given {}", mostFurther, further.size()));
    std::erase_if(slot.further, [&](const auto& shared) { return !further.contains(shared.first); });
    for (const auto& [name, image] : further) {
        auto& [held, shared] = slot.further[name];
        if (!shared || !held.isSame(image)) {
            shared = std::make_shared<SharedImage>(image.shape());
            copyPixels(held = image, shared->pixels());
        }
        files.push_back(&shared->file());
    }
    if (result != nullptr)
        files.push_back(&result->file());
    return send(call, job, files);
}

HelperReply HelperRunner::send(const StepCall& call, const HelperJob& job, const std::vector<const Handle*>& files) {
    if (m_isolation == Isolation::ThisProcess) {
        if (!m_server)
            m_server.emplace(job);
        HelperReply reply = m_server->run(job, files);
        m_server->prepareNext();
        return reply;
    }
    std::vector<int> numbers;
    std::ranges::transform(files, std::back_inserter(numbers), &Handle::get);
    if (!m_helper || !m_helper->isUsable())
        m_helper.emplace();
    m_helper->link().send(job.encode(), numbers);
    const auto onCompile = [&] {
        if (m_cache.hooks().onCompile)
            m_cache.hooks().onCompile({.kernel = "the edited kernel", .options = job.plan.options});
    };
    // A copy that watches itself is slower than its kernel, and PoCL compiles it during its launch.
    constexpr double slowdown = 6;
    const bool isCopy = job.kind == HelperJob::Kind::Search || job.kind == HelperJob::Kind::SearchTrial ||
                        job.kind == HelperJob::Kind::Profile || job.kind == HelperJob::Kind::Probe;
    return m_helper->await({call.step.values.number(key::timeLimit) * (isCopy ? slowdown : 1), call.stop, onCompile,
                            m_device.info().isPocl()});
}

std::size_t HelperRunner::countUnwritten(const StepCall& call, HelperJob job) {
    job.kind = HelperJob::Kind::Run;
    job.followsInspection = job.wantsMedian = false;
    const SharedImage result(job.plan.result);
    const std::size_t unwritten = exchange(call, job, &result).found.unwrittenPixels;
    if (m_helper)
        m_helper->takePrinted();
    return unwritten;
}

std::string HelperRunner::causeOfFailure(const StepCall& call, const HelperJob& job) {
    KnownBinding& known = m_slots[call.slot].binding;
    const auto works = [&](const std::string& text) {
        try {
            // The program stays the same, since only comments differ.
            HelperJob trial = job;
            trial.plan = boundPlan(planOf(call.step, call.stepInput), known.kernels, text, m_device.info());
            return countUnwritten(call, trial) < trial.plan.result.pixels() / 10;
        } catch (const Error&) {
            if (call.stop.stop_requested())
                throw;
            return false;
        }
    };
    if (!known.likelyCause && job.plan.kind == KernelPlan::Kind::Bound && m_isolation != Isolation::ThisProcess) {
        const Recording aside(m_device.recorder(), Purpose::Background);
        known.likelyCause = likelyCause(job.plan, textOf(call.step), works);
    }
    return known.likelyCause.value_or("");
}

StepResult HelperRunner::run(const StepCall& call) {
    HelperReply building;
    const HelperJob job = jobFor(call, &building);
    const std::shared_ptr<SharedImage> result = freeResult(m_slots[call.slot].results, job.plan.result);
    HelperReply reply;
    try {
        reply = exchange(call, job, result.get());
    } catch (const KernelCrash& crash) {
        std::vector<std::string> hints = job.plan.doubts;
        hints.push_back(causeOfFailure(call, job));
        std::erase(hints, "");
        throw Error(crash.what() + (hints.empty() ? "" : ". " + join(hints, " ")), crash.details());
    }
    if (!job.plan.passes.empty() && job.plan.passes.back().picture.empty())
        copyPixels(call.input.onHost(), result->pixels());
    record(building, job);
    record(reply, job);
    reply.notices.insert(reply.notices.begin(), building.notices.begin(), building.notices.end());
    if (m_cache.policy().disk && !job.policy.disk)
        reply.notices.emplace_back(
            "The kernel includes files, which are no part of its key. Clear the memory cache after changing one.");
    UserKernelRun run;
    run.plan = job.plan;
    run.found = std::move(reply.found);
    run.printed = m_helper ? m_helper->takePrinted() : "";
    if (!job.plan.passes.empty())
        std::tie(run.found.entry, run.found.limits) =
            std::tie(job.plan.passes.back().entry, job.plan.passes.back().limits);
    if (const std::string cause =
            run.found.unwrittenPixels > job.plan.result.pixels() / 2 ? causeOfFailure(call, job) : "";
        !cause.empty())
        reply.notices.push_back(cause);
    if (m_device.info().kind == DeviceKind::Gpu)
        noteSmallGroups(job.plan, reply.notices);
    if (m_device.info().traits.hasFalseClock)
        run.found.medianMs.reset();
    std::ranges::move(run.describeParameters(), std::back_inserter(reply.notices));
    StepFindings found{.notices = std::move(reply.notices),
                       .title = call.step.operation->hasHostVersion() ? ""
                                : job.plan.passes.size() > 1          ? job.plan.name
                                                                      : run.found.entry,
                       .values = run.values,
                       .range = shownRangeOf(run.plan, result->pixels()),
                       .unwrittenPixels = run.found.unwrittenPixels,
                       .strayBytes = run.found.strayBytes,
                       .medianMs = run.found.medianMs,
                       .fromCapture = call.stepInput.capture ? std::optional(run.found.fromCapture) : std::nullopt};
    if (!reply.buffers.empty())
        found.buffers = std::make_shared<const std::vector<ResultBuffer>>(std::move(reply.buffers));
    found.details = std::make_shared<const UserKernelRun>(std::move(run));
    return {std::make_shared<Plane>(result->lend()), std::move(found)};
}

void HelperRunner::record(HelperReply& reply, const HelperJob& job) {
    for (Event& event : reply.events) {
        if (event.lookup() != nullptr) {
            Lookup lookup = *event.lookup();
            lookup.options = job.plan.options;
            m_cache.adopt(lookup, m_device, {lookup.kernel, job.plan.source});
            event = Event::of(std::move(lookup), event.startMs);
        } else if (event.launch() != nullptr && m_device.info().traits.hasFalseClock) {
            Launch launch = *event.launch();
            launch.kernelMs = launch.hostMs;
            event = Event::of(std::move(launch), event.startMs);
        }
        m_device.recorder().add(std::move(event));
    }
    for (const Event& event : reply.storing)
        m_device.recorder().addBackground(event);
}

void HelperRunner::finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices) {
    if (!m_server && (!m_helper || !m_helper->isUsable()))
        return;
    if (!m_server)
        m_helper->link().send(HelperJob{HelperJob::Kind::FinishStoring}.encode());
    try {
        HelperReply reply =
            m_server ? m_server->finishStoring() : m_helper->nextReply(std::chrono::duration<double>(patience).count());
        for (Event& event : reply.storing)
            m_device.recorder().add(std::move(event));
        std::ranges::move(reply.notices, std::back_inserter(notices));
    } catch (const Error& error) {
        notices.push_back(fmt::format("The edited kernel's program may not be on disk: {}.", error.what()));
    }
}

} // namespace umatscope
