#include "engine/userkernel/helper/HelperProcess.h"

#include "engine/base/Stopwatch.h"
#include "engine/ocl/PoclCache.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// For everything but the launch: starting the driver, uploading and compiling.
constexpr double patienceSeconds = 120;

Spawn helperSpawn(std::map<int, int> streams) {
    return {.command = {"umatscope", std::string(helperFlag)},
            .streams = std::move(streams),
            .isThisProgram = true,
            .isHelper = true};
}

} // namespace

HelperProcess::HelperProcess(std::pair<Link, Handle> ends)
    : m_output(UserKernelRun::mostPrinted), m_link(std::move(ends.first)),
      m_process(
          helperSpawn({{standardOutput, m_output.takeWritingEnd().get()}, {Link::childsStream, ends.second.get()}})) {}

std::string HelperProcess::causeOfDeath() {
    const Ending& ending = m_process.kill();
    return !ending.cause.empty() ? ending.causeName : "exit status " + std::to_string(ending.status);
}

ErrorDetails HelperProcess::giveUp(ErrorDetails details) {
    m_process.kill();
    details.printed = takePrinted();
    return details;
}

HelperReply HelperProcess::nextReply(double limitSeconds, const Patience& patience, bool isLaunching) {
    for (const Stopwatch waited; !m_link.waitForMessage(std::chrono::milliseconds(10));) {
        if (patience.stop.stop_requested())
            throw Error("the kernel was stopped", giveUp());
        if (waited.ms() > 1000 * limitSeconds)
            throw Error(fmt::format("the {} did not end within the time limit of {} s and was stopped",
                                    isLaunching ? "kernel" : "build", limitSeconds),
                        giveUp({.hasTimedOut = true}));
    }
    if (const std::optional<Link::Message> message = m_link.receive())
        return HelperReply::decode(message->bytes);
    const bool wasPoclsCache = patience.isOnPocl && removeEmptyPoclLibraries() > 0;
    const std::string cause =
        fmt::format("the {} crashed ({}){}", isLaunching ? "kernel" : "helper process", causeOfDeath(),
                    wasPoclsCache ? ". PoCL's cache held empty files, which are now removed, so run it again" : "");
    if (isLaunching && !wasPoclsCache)
        throw KernelCrash(cause, giveUp());
    throw Error(cause, giveUp());
}

HelperReply HelperProcess::await(const Patience& patience) {
    using Kind = HelperReply::Kind;
    for (bool isLaunching = false;;) {
        HelperReply reply = nextReply(isLaunching ? patience.seconds : std::max(patience.seconds, patienceSeconds),
                                      patience, isLaunching);
        if (reply.kind == Kind::Done)
            return reply;
        if (reply.kind == Kind::Corrupted)
            throw KernelCrash(reply.error, giveUp());
        // A GPU reports a wild access as a failed launch, and its context is of no use afterwards.
        if (reply.kind == Kind::Failed && isLaunching && !reply.details.status.starts_with("CL_INVALID_WORK"))
            throw KernelCrash(reply.error, giveUp(reply.details));
        if (reply.kind == Kind::Failed) {
            reply.details.printed = takePrinted();
            throw Error(reply.error, reply.details);
        }
        if (reply.kind == Kind::Compiling && patience.onCompile)
            patience.onCompile();
        isLaunching = reply.kind == Kind::Launching;
    }
}

} // namespace umatscope
