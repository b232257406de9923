#include "engine/helper/EditedRunner.h"

#include "engine/base/Bytes.h"
#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/ocl/PoclCache.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

using Kind = HelperReply::Kind;

/// For everything but the launch: starting the driver, uploading and compiling.
constexpr double patienceSeconds = 120;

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

HelperJob EditedRunner::jobFor(const Job& kernel) const {
    HelperJob job{.deviceIdentity = m_device.info().identity(),
                  .plan = kernel.plan,
                  .cacheFolder = m_cache.store().folder(),
                  .policy = m_cache.policy(),
                  .cacheGeneration = m_cache.generation(),
                  .makesBinariesApart = static_cast<bool>(m_cache.hooks().makeBinary),
                  .slot = kernel.slot,
                  .inputSerial = kernel.inputSerial,
                  .view = kernel.view,
                  .wantsMedian = kernel.wantsMedian};
    // The key cannot see included files, so such a program must not outlive the helper.
    job.policy.disk = job.policy.disk && !includesFiles(job.plan.source);
    return job;
}

void EditedRunner::release() {
    m_helper.reset();
    m_slots.clear();
}

/// Puts the input, or the capture, into shared memory if it is new.
void EditedRunner::share(const Job& kernel, Slot& slot) const {
    if (kernel.capture == slot.capture && (kernel.capture || kernel.inputSerial == slot.inputSerial))
        return;
    const Timed timed(m_device.recorder(), Event::Kind::Upload, "shared memory");
    if (kernel.capture) {
        slot.input = shareBytes(ByteWriter()(*kernel.capture).bytes());
    } else {
        if (slot.capture || !slot.input || slot.input->shape() != kernel.input.shape())
            slot.input = std::make_shared<SharedImage>(kernel.input.shape());
        copyPixels(kernel.input, slot.input->pixels());
    }
    slot.capture = kernel.capture;
    slot.inputSerial = kernel.inputSerial;
}

EditedRunner::Result EditedRunner::run(const Job& kernel, const std::stop_token& stop) {
    const HelperJob job = jobFor(kernel);
    Slot& slot = m_slots[kernel.slot];
    share(kernel, slot);
    const std::shared_ptr<SharedImage> result = freeResult(slot.results, kernel.plan.result);
    // An idle helper has nothing to say, unless it has died.
    if (!m_helper || m_helper->link().waitForMessage({}))
        m_helper.emplace();
    m_helper->link().send(job.encode(), {slot.input->file().get(), result->file().get()});
    HelperReply reply = await(job, kernel.timeLimit, stop);
    record(reply, job);
    if (m_cache.policy().disk && !job.policy.disk)
        reply.notices.emplace_back(
            "The kernel includes files, which are no part of its key. Clear the memory cache after changing one.");
    OwnRun run{kernel.plan, std::move(reply.found), m_helper->takePrinted()};
    if (m_device.info().traits.hasFalseClock)
        run.found.medianMs.reset();
    std::ranges::move(run.describeParameters(), std::back_inserter(reply.notices));
    return {result->lend(), std::move(run), std::move(reply.notices)};
}

void EditedRunner::record(HelperReply& reply, const HelperJob& job) {
    for (Event& event : reply.events) {
        if (auto* lookup = std::get_if<Lookup>(&event.details)) {
            lookup->options = job.plan.options;
            m_cache.adopt(*lookup, m_device, {lookup->kernel, job.plan.source});
        } else if (auto* launch = std::get_if<Launch>(&event.details)) {
            launch->kernelMs = m_device.info().traits.hasFalseClock ? launch->hostMs : launch->kernelMs;
        }
        m_device.recorder().add(std::move(event));
    }
    for (const Event& event : reply.storing)
        m_device.recorder().addBackground(event);
}

void EditedRunner::finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices) {
    if (!m_helper)
        return;
    m_helper->link().send(HelperJob{HelperJob::Kind::FinishStoring}.encode());
    try {
        HelperReply reply = nextReply(std::chrono::duration<double>(patience).count(), {}, false);
        for (Event& event : reply.storing)
            m_device.recorder().add(std::move(event));
        std::ranges::move(reply.notices, std::back_inserter(notices));
    } catch (const Error& error) {
        notices.push_back(fmt::format("The edited kernel's program may not be on disk: {}.", error.what()));
    }
}

HelperReply EditedRunner::nextReply(double limitSeconds, const std::stop_token& stop, bool launching) {
    for (const Stopwatch waited; !m_helper->link().waitForMessage(std::chrono::milliseconds(10));) {
        if (stop.stop_requested())
            abandon("the kernel was stopped");
        if (waited.ms() > 1000 * limitSeconds)
            abandon(fmt::format("the {} did not end within the time limit of {} s and was stopped",
                                launching ? "kernel" : "build", limitSeconds));
    }
    const std::optional<Link::Message> message = m_helper->link().receive();
    if (!message) {
        const bool wasPoclsCache = m_device.info().isPocl() && removeEmptyPoclLibraries() > 0;
        abandon(fmt::format("the {} crashed ({}){}", launching ? "kernel" : "helper process", m_helper->causeOfDeath(),
                            wasPoclsCache ? ". PoCL's cache held empty files, which are now removed, so run it again"
                                          : ""));
    }
    return HelperReply::decode(message->bytes);
}

HelperReply EditedRunner::await(const HelperJob& job, double timeLimit, const std::stop_token& stop) {
    for (bool launching = false;;) {
        HelperReply reply = nextReply(launching ? timeLimit : patienceSeconds, stop, launching);
        switch (reply.kind) {
        case Kind::Done:
            return reply;
        case Kind::Corrupted:
            abandon(reply.error);
        case Kind::Failed:
            // A GPU reports a wild access as a failed launch, and its context is of no use afterwards.
            reply.details.printed = m_helper->takePrinted();
            if (launching)
                m_helper.reset();
            throw Error(reply.error, reply.details);
        default:
            if (reply.kind == Kind::Compiling && m_cache.hooks().onCompile)
                m_cache.hooks().onCompile({.kernel = "the edited kernel", .options = job.plan.options});
            launching = reply.kind == Kind::Launching;
        }
    }
}

void EditedRunner::abandon(const std::string& cause) {
    const ErrorDetails details{.printed = m_helper->takePrinted()};
    m_helper.reset();
    throw Error(cause, details);
}

} // namespace umatscope
