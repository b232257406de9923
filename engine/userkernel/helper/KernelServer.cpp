#include "engine/userkernel/helper/KernelServer.h"

#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/userkernel/checking/SearchRun.h"
#include "engine/userkernel/helper/BinaryHelper.h"
#include "engine/userkernel/helper/Duel.h"
#include "engine/userkernel/helper/SharedImage.h"
#include "engine/userkernel/helper/TrialRun.h"
#include "engine/userkernel/probing/ProbeRun.h"
#include "engine/userkernel/profiling/ProfileRun.h"

#include <cstdio>

namespace umatscope {

namespace {

void serve(HelpedStep& step, const HelpedRun& run) {
    switch (run.job.kind) {
    case HelperJob::Kind::Run:
        step.run(run);
        break;
    case HelperJob::Kind::Duel:
        run.reply.contest = duel(step, run);
        break;
    case HelperJob::Kind::Probe:
        run.reply.probe = runProbe(step, run);
        break;
    case HelperJob::Kind::Search:
        run.reply.search = runSearch(run, [&] { return step.stage(run); });
        break;
    case HelperJob::Kind::Profile:
        run.reply.cost = runProfile(step, run);
        break;
    case HelperJob::Kind::SearchTrial:
    case HelperJob::Kind::Trial:
        runTrial(run);
        break;
    case HelperJob::Kind::Inspect:
        step.inspect(run);
        run.endReport();
        break;
    case HelperJob::Kind::Sample:
        step.sample(run);
        break;
    case HelperJob::Kind::Depict:
        step.depict(run);
        break;
    default:
        step.stage(run);
    }
}

} // namespace

cl::Device findDevice(const std::string& identity) {
    const Discovery found = discoverDevices();
    for (std::size_t index = 0; index < found.handles.size(); ++index) {
        if (identity.empty() || found.list.devices[index].identity() == identity)
            return found.handles[index];
    }
    throw Error("the helper process cannot find the device " + identity);
}

KernelServer::KernelServer(const HelperJob& first, Listener listener)
    : m_listener(std::move(listener)), m_device(findDevice(first.deviceIdentity), m_recorder),
      m_cache(BinaryStore(first.cacheFolder), m_recorder,
              {[this](const Lookup&) { m_listener.announce(HelperReply::Kind::Compiling); },
               first.makesBinariesInHelper ? binaryFromHelper : nullptr}) {}

HelperReply KernelServer::run(const HelperJob& job, std::span<const Handle* const> files) {
    HelperReply reply;
    m_cache.collectStored();
    Recording recording(m_recorder, Purpose::Chain);
    if (std::exchange(m_generation, job.cacheGeneration) != job.cacheGeneration)
        m_cache.clearMemory();
    // Setting the policy stores what has been compiled, which has to wait for its first launch.
    if (!job.followsInspection)
        m_cache.setPolicy(job.policy);
    m_awaitsRun = job.kind == HelperJob::Kind::Inspect;

    Slot& slot = slotFor(job);
    const ScopeExit printAgain([this] { m_listener.setPrinting(true); });
    const auto endReport = [&] {
        reply.events = recording.finish().events;
        m_listener.setPrinting(false);
    };
    const bool isRun = job.kind == HelperJob::Kind::Run;
    const HelpedRun helped{job,
                           m_device,
                           m_cache,
                           files,
                           isRun ? &resultIn(slot, *files.back(), job.plan.result) : nullptr,
                           reply,
                           [this](const auto& source, const auto& options) { return buildAside(source, options); },
                           [this](const auto& launch) { return announced(launch); },
                           endReport};
    m_listener.setPrinting(isRun);
    try {
        serve(*slot.step, helped);
    } catch (const Error&) {
        m_cache.discardCompiled();
        throw;
    }
    return withStoring(std::move(reply));
}

HelperReply KernelServer::finishStoring() {
    m_cache.finishStoring();
    return withStoring({});
}

void KernelServer::prepareNext() {
    if (m_awaitsRun)
        return;
    for (auto& [index, slot] : m_slots)
        slot.step->prepareNext();
    m_cache.storeCompiled();
}

HelperReply KernelServer::withStoring(HelperReply reply) {
    reply.storing = m_recorder.takeBackground();
    reply.notices = m_cache.takeNotices();
    return reply;
}

double KernelServer::announced(const std::function<double()>& launch) const {
    m_listener.announce(HelperReply::Kind::Launching);
    const double ms = launch();
    // Some drivers print through the C library.
    std::fflush(stdout);
    m_listener.announce(HelperReply::Kind::Finishing);
    return ms;
}

std::shared_ptr<Program> KernelServer::buildAside(const std::string& source, const BuildOptions& options) {
    constexpr std::size_t mostKept = 16;
    const std::pair key(source, join(options, " "));
    if (const auto known = std::ranges::find(m_aside, key, &Aside::first); known != m_aside.end())
        return known->second;
    m_aside.emplace_front(
        key, std::make_shared<Program>(Program::compile(m_device, source, key.second, " -cl-kernel-arg-info")));
    m_aside.resize(std::min(m_aside.size(), mostKept));
    return m_aside.front().second;
}

KernelServer::Slot& KernelServer::slotFor(const HelperJob& job) {
    Slot& slot = m_slots[job.slot];
    const bool isReplay = job.plan.kind == KernelPlan::Kind::Replay;
    if (!slot.step || slot.isReplay != isReplay)
        slot = {isReplay, isReplay ? makeReplayStep() : makeImageStep()};
    return slot;
}

Image& KernelServer::resultIn(Slot& slot, const Handle& file, const Shape& shape) {
    // The caller keeps fewer than this, so the others are gone.
    constexpr std::size_t mostFiles = 6;
    if (slot.results.size() > mostFiles || (!slot.results.empty() && slot.results.begin()->second.shape() != shape))
        slot.results.clear();
    if (!slot.results.contains(identityOf(file)))
        slot.results[identityOf(file)] = mapImage(file, shape, Access::Write);
    return slot.results[identityOf(file)];
}

} // namespace umatscope
