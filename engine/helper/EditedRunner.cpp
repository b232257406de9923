#include "engine/helper/EditedRunner.h"

#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/ocl/PoclCache.h"
#include "engine/ops/threshold/DeviceThreshold.h"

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

/// Keeps "-D" with its name, so that a change reads as it does for the built-in options.
void appendOptions(BuildOptions& options, const std::string& text) {
    for (const std::string& word : split(text, ' ')) {
        if (word.starts_with('-'))
            options.push_back(word);
        else
            options.back() += ' ' + word;
    }
}

} // namespace

HelperJob EditedRunner::jobFor(const KernelJob& kernel, const Shape& shape) const {
    HelperJob job{.deviceIdentity = m_device.info().identity(),
                  .source = *kernel.source.text,
                  .options = thresholdOptions(m_device.info(), shape.depth, kernel.params.type, kernel.launch),
                  .cacheFolder = m_cache.store().folder(),
                  .policy = m_cache.policy(),
                  .cacheGeneration = m_cache.generation(),
                  .makesBinariesApart = static_cast<bool>(m_cache.hooks().makeBinary),
                  .shape = shape,
                  .params = kernel.params,
                  .launch = kernel.launch};
    appendOptions(job.options, kernel.options);
    // An empty string is an invalid source, where a blank one merely lacks the kernel.
    if (job.source.empty())
        job.source.push_back('\n');
    // The key cannot see included files, so such a program must not outlive the helper.
    job.policy.disk = job.policy.disk && !includesFiles(job.source);
    return job;
}

void EditedRunner::releaseUnless(const Image& image) {
    if (m_shared.empty() || image.isSame(m_shared))
        return;
    m_helper.reset();
    m_shared = {};
    m_source.reset();
    m_results.clear();
}

/// Puts the image into shared memory if it is new, and returns a free place for its result.
std::shared_ptr<SharedImage> EditedRunner::share(const Image& image) {
    if (!image.isSame(m_shared)) {
        const Timed timed(m_device.recorder(), Event::Kind::Upload, "shared memory");
        m_shared = {};
        m_results.clear();
        m_source = std::make_shared<SharedImage>(image.shape());
        copyPixels(image, m_source->pixels());
        m_shared = image;
    }
    const auto idle = std::ranges::find_if(m_results, [](const auto& result) { return !result->isLent(); });
    return idle != m_results.end() ? *idle : m_results.emplace_back(std::make_shared<SharedImage>(image.shape()));
}

EditedRunner::Result EditedRunner::run(const KernelJob& kernel, const Image& image, const std::stop_token& stop) {
    const HelperJob job = jobFor(kernel, image.shape());
    const std::shared_ptr<SharedImage> result = share(image);
    // An idle helper has nothing to say, unless it has died.
    if (!m_helper || m_helper->link().waitForMessage({}))
        m_helper.emplace();
    m_helper->link().send(job.encode(), {m_source->file().get(), result->file().get()});

    HelperReply reply = await(job, kernel.timeLimit, stop);
    record(reply, job);
    if (m_cache.policy().disk && !job.policy.disk)
        reply.notices.emplace_back(
            "The kernel includes files, which are no part of its key. Clear the memory cache after changing one.");
    return {result->lend(), reply.unwrittenPixels, std::move(reply.notices)};
}

void EditedRunner::record(HelperReply& reply, const HelperJob& job) {
    for (Event& event : reply.events) {
        if (auto* lookup = std::get_if<Lookup>(&event.details)) {
            lookup->options = job.options;
            m_cache.adopt(*lookup, m_device, {lookup->kernel, job.source});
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
            if (launching)
                m_helper.reset();
            throw Error(reply.error, reply.details);
        default:
            if (reply.kind == Kind::Compiling && m_cache.hooks().onCompile)
                m_cache.hooks().onCompile({.kernel = "the edited kernel", .options = job.options});
            launching = reply.kind == Kind::Launching;
        }
    }
}

void EditedRunner::abandon(const std::string& cause) {
    m_helper.reset();
    throw Error(cause);
}

} // namespace umatscope
