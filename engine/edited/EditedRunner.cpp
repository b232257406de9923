#include "engine/edited/EditedRunner.h"

#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/ops/Threshold.h"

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

HelperJob EditedRunner::jobFor(const DeviceInfo& device, const Call& call) const {
    call.launch.validate();
    HelperJob job{device.identity(),  m_cache.store().folder(),
                  m_cache.policy(),   m_cache.generation(),
                  call.kernel.source, thresholdOptions(device, call.image.depth(), call.params.type, call.launch),
                  call.image.shape(), call.params,
                  call.launch};
    appendOptions(job.options, call.kernel.options);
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
        m_shared = {};
        m_results.clear();
        m_source = std::make_shared<SharedImage>(image.shape());
        copyPixels(image, m_source->pixels());
        m_shared = image;
    }
    const auto idle = std::ranges::find_if(m_results, [](const auto& result) { return !result->isLent(); });
    return idle != m_results.end() ? *idle : m_results.emplace_back(std::make_shared<SharedImage>(image.shape()));
}

EditedRunner::Result EditedRunner::run(const DeviceInfo& device, const Call& call) {
    const HelperJob job = jobFor(device, call);
    const std::shared_ptr<SharedImage> result = share(call.image);
    // An idle helper has nothing to say, unless it has died.
    if (std::exchange(m_deviceIdentity, job.deviceIdentity) != job.deviceIdentity || !m_helper ||
        m_helper->link().waitForMessage({}))
        m_helper.emplace();
    m_helper->link().send(job.encode(), {m_source->file().get(), result->file().get()});

    HelperReply reply = await(job, call);
    reply.run.lookup.options = job.options;
    reply.run.launch.local = job.launch.local;
    if (m_cache.policy().disk && !job.policy.disk)
        reply.notices.emplace_back(
            "The kernel includes files, which are no part of its key. Clear the memory cache after changing one.");
    return {result->lend(), std::move(reply)};
}

HelperReply EditedRunner::nextReply(const Call& call, bool launching) {
    const double limit = launching ? call.kernel.timeLimit : patienceSeconds;
    for (const Stopwatch waited; !m_helper->link().waitForMessage(std::chrono::milliseconds(10));) {
        if (call.stop.stop_requested())
            abandon("the kernel was stopped");
        if (waited.ms() > 1000 * limit)
            abandon(fmt::format("the {} did not end within the time limit of {} s and was stopped",
                                launching ? "kernel" : "build", limit));
    }
    const std::optional<Link::Message> message = m_helper->link().receive();
    if (!message)
        abandon(fmt::format("the {} crashed ({})", launching ? "kernel" : "helper process", m_helper->causeOfDeath()));
    return HelperReply::decode(message->bytes);
}

HelperReply EditedRunner::await(const HelperJob& job, const Call& call) {
    for (bool launching = false;;) {
        HelperReply reply = nextReply(call, launching);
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
            if (reply.kind == Kind::Compiling && m_onCompile)
                m_onCompile({.kernel = "the edited kernel", .options = job.options});
            launching = reply.kind == Kind::Launching;
        }
    }
}

void EditedRunner::abandon(const std::string& cause) {
    m_helper.reset();
    throw Error(cause);
}

} // namespace umatscope
