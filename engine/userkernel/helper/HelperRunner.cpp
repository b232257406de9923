#include "engine/userkernel/helper/HelperRunner.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"
#include "engine/userkernel/UserKernelOperation.h"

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

} // namespace

HelperRunner& HelperRunner::of(DeviceResources& resources) {
    if (!resources.helper)
        resources.helper = std::make_unique<HelperRunner>(resources);
    return dynamic_cast<HelperRunner&>(*resources.helper);
}

HelperJob HelperRunner::jobFor(const StepCall& call) const {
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
    return job;
}

/// Puts the input, or the capture, into shared memory if it is new.
void HelperRunner::share(const StepCall& call, Slot& slot) const {
    if (call.stepInput.capture == slot.capture && (call.stepInput.capture || call.input.serial() == slot.inputSerial))
        return;
    const Image& pixels = call.input.onHost();
    const Timed timed(m_device.recorder(), Event::Kind::Upload, "shared memory");
    if (call.stepInput.capture) {
        slot.input = shareBytes(ByteWriter()(*call.stepInput.capture).bytes());
    } else {
        if (slot.capture || !slot.input || slot.input->shape() != call.input.shape())
            slot.input = std::make_shared<SharedImage>(call.input.shape());
        copyPixels(pixels, slot.input->pixels());
    }
    slot.capture = call.stepInput.capture;
    slot.inputSerial = call.input.serial();
}

HelperReply HelperRunner::exchange(const StepCall& call, const HelperJob& job, const SharedImage* result) {
    constexpr std::size_t mostFurther = Link::mostFiles - 2;
    Slot& slot = m_slots[call.slot];
    share(call, slot);
    std::vector files{&slot.input->file()};
    NamedImages further =
        job.plan.further.empty() ? NamedImages() : call.step.values.find(key::input).value_or(NamedImages());
    if (job.plan.further.contains(previousSource))
        further.try_emplace(previousSource, ImageFile{{}, (call.other != nullptr ? *call.other : call.input).onHost()});
    if (further.size() > mostFurther)
        throw Error(
            fmt::format("a kernel can have {} further sources, and this one is given {}", mostFurther, further.size()));
    std::erase_if(slot.further, [&](const auto& shared) { return !further.contains(shared.first); });
    for (const auto& [name, file] : further) {
        auto& [held, shared] = slot.further[name];
        if (!shared || !held.isSame(file.image)) {
            shared = std::make_shared<SharedImage>(file.image.shape());
            copyPixels(held = file.image, shared->pixels());
        }
        files.push_back(&shared->file());
    }
    if (result != nullptr)
        files.push_back(&result->file());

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
    return m_helper->await({call.step.values.number(key::timeLimit), call.stop, onCompile, m_device.info().isPocl()});
}

StepResult HelperRunner::run(const StepCall& call) {
    const HelperJob job = jobFor(call);
    const std::shared_ptr<SharedImage> result = freeResult(m_slots[call.slot].results, job.plan.result);
    HelperReply reply = exchange(call, job, result.get());
    record(reply, job);
    if (m_cache.policy().disk && !job.policy.disk)
        reply.notices.emplace_back(
            "The kernel includes files, which are no part of its key. Clear the memory cache after changing one.");
    UserKernelRun run;
    run.plan = job.plan;
    run.found = std::move(reply.found);
    run.printed = m_helper ? m_helper->takePrinted() : "";
    if (m_device.info().traits.hasFalseClock)
        run.found.medianMs.reset();
    std::ranges::move(run.describeParameters(), std::back_inserter(reply.notices));
    StepFindings found{.notices = std::move(reply.notices),
                       .title = call.step.operation->hasHostVersion() ? "" : run.found.entry,
                       .values = run.values,
                       .range = run.plan.range,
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
