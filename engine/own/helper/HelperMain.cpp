#include "engine/own/helper/HelperMain.h"

#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/own/helper/BinaryHelper.h"
#include "engine/own/helper/Duel.h"
#include "engine/own/helper/HelpedStep.h"
#include "engine/own/helper/Protocol.h"
#include "engine/own/helper/SharedImage.h"
#include "engine/own/helper/TrialRun.h"
#include "engine/own/probing/ProbeRun.h"
#include "engine/platform/Link.h"
#include "engine/platform/Process.h"
#include "engine/platform/Streams.h"

#include <cstdio>
#include <list>

namespace umatscope {
namespace {

using ReplyKind = HelperReply::Kind;

cl::Device findDevice(const std::string& identity) {
    const Discovery found = discoverDevices();
    for (std::size_t index = 0; index < found.handles.size(); ++index) {
        if (identity.empty() || found.list.devices[index].identity() == identity)
            return found.handles[index];
    }
    throw Error("the helper process cannot find the device " + identity);
}

HelperReply makeBinary(const HelperJob& job) {
    Recorder recorder;
    const Device device(findDevice(job.deviceIdentity), recorder);
    return {.binary = Program::compile(device, job.plan.source, join(job.plan.options, " "), job.flags).binary()};
}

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
    case HelperJob::Kind::Trial:
        runTrial(run);
        break;
    default:
        step.stage(run);
    }
}

/// Runs jobs on the device and the cache folder that the first one names.
class Helper {
public:
    Helper(const Link& link, const HelperJob& first)
        : m_link(link), m_device(findDevice(first.deviceIdentity), m_recorder),
          m_cache(BinaryStore(first.cacheFolder), m_recorder,
                  {[this](const Lookup&) { announce(ReplyKind::Compiling); },
                   first.makesBinariesApart ? binaryFromHelper : nullptr}) {}

    HelperReply run(const HelperJob& job, const std::vector<Handle>& files) {
        HelperReply reply;
        m_cache.collectStored();
        Recording recording(m_recorder, Purpose::Chain);
        if (std::exchange(m_generation, job.cacheGeneration) != job.cacheGeneration)
            m_cache.clearMemory();
        m_cache.setPolicy(job.policy);
        Slot& slot = slotFor(job);
        const ScopeExit printAgain([this] { m_output.set(true); });
        const auto endReport = [&] {
            reply.events = recording.finish().events;
            m_output.set(false);
        };
        const bool isRun = job.kind == HelperJob::Kind::Run;
        const HelpedRun helped{job,
                               m_device,
                               m_cache,
                               files,
                               isRun ? &resultIn(slot, files.back(), job.plan.result) : nullptr,
                               reply,
                               [this](const auto& source, const auto& options) { return buildAside(source, options); },
                               [this](const auto& launch) { return announced(launch); },
                               endReport};
        m_output.set(isRun);
        try {
            serve(*slot.step, helped);
        } catch (const Error&) {
            m_cache.discardCompiled();
            throw;
        }
        return withStoring(std::move(reply));
    }

    HelperReply finishStoring() {
        m_cache.finishStoring();
        return withStoring({});
    }

    /// Stores new programs and does the next run's wipe now, while the parent paints.
    void prepareNext() {
        for (auto& [index, slot] : m_slots)
            slot.step->prepareNext();
        m_cache.storeCompiled();
    }

private:
    struct Slot {
        bool isReplay = false;
        std::unique_ptr<HelpedStep> step;
        /// The parent's files for results, all of one shape.
        std::map<std::uint64_t, Image> results;
    };

    void announce(ReplyKind kind) const { m_link.send(HelperReply{kind}.encode()); }

    HelperReply withStoring(HelperReply reply) {
        reply.storing = m_recorder.takeBackground();
        reply.notices = m_cache.takeNotices();
        return reply;
    }

    double announced(const std::function<double()>& launch) const {
        announce(ReplyKind::Launching);
        const double ms = launch();
        // Some drivers print through the C library.
        std::fflush(stdout);
        announce(ReplyKind::Finishing);
        return ms;
    }

    std::shared_ptr<Program> buildAside(const std::string& source, const BuildOptions& options) {
        constexpr std::size_t mostKept = 16;
        const std::pair key(source, join(options, " "));
        if (const auto known = std::ranges::find(m_aside, key, &Aside::first); known != m_aside.end())
            return known->second;
        m_aside.emplace_front(
            key, std::make_shared<Program>(Program::compile(m_device, source, key.second, " -cl-kernel-arg-info")));
        m_aside.resize(std::min(m_aside.size(), mostKept));
        return m_aside.front().second;
    }

    Slot& slotFor(const HelperJob& job) {
        Slot& slot = m_slots[job.slot];
        const bool isReplay = job.plan.kind == KernelPlan::Kind::Replay;
        if (!slot.step || slot.isReplay != isReplay)
            slot = {isReplay, isReplay ? makeReplayStep() : makeImageStep()};
        return slot;
    }

    static Image& resultIn(Slot& slot, const Handle& file, const Shape& shape) {
        // The parent keeps fewer than this, so the others are gone.
        constexpr std::size_t mostFiles = 6;
        if (slot.results.size() > mostFiles || (!slot.results.empty() && slot.results.begin()->second.shape() != shape))
            slot.results.clear();
        if (!slot.results.contains(identityOf(file)))
            slot.results[identityOf(file)] = mapImage(file, shape, Access::Write);
        return slot.results[identityOf(file)];
    }

    const Link& m_link;
    OutputSwitch m_output;
    Recorder m_recorder;
    Device m_device;
    ProgramCache m_cache;
    /// By source and options, the latest first.
    using Aside = std::pair<std::pair<std::string, std::string>, std::shared_ptr<Program>>;
    std::list<Aside> m_aside;
    int m_generation = 0;
    std::map<std::size_t, Slot> m_slots;
};

} // namespace

void becomeHelperIfAsked(int argc, char** argv) {
    if (argc != 2 || argv[1] != helperFlag)
        return;
    // However the parent ends, so does the helper, even inside a kernel. If it has ended already, no job will come.
    endWithParent();

    const Link link = Link::toParent();
    std::optional<Helper> helper;
    while (const std::optional<Link::Message> message = link.receive()) {
        // The parent waits for each reply, so more to read can only be its end.
        if (link.waitForMessage({}))
            break;
        HelperReply reply{ReplyKind::Failed};
        try {
            const HelperJob job = HelperJob::decode(message->bytes);
            nameThisProcess(job.kind == HelperJob::Kind::Binary ? "umatscope-store" : "umatscope-cl");
            const bool needsDevice = job.kind < HelperJob::Kind::FinishStoring;
            if (needsDevice && !helper)
                helper.emplace(link, job);
            reply = !helper       ? makeBinary(job)
                    : needsDevice ? helper->run(job, message->files)
                                  : helper->finishStoring();
        } catch (const Error& error) {
            reply.kind = dynamic_cast<const Corruption*>(&error) != nullptr ? ReplyKind::Corrupted : ReplyKind::Failed;
            reply.error = error.what();
            reply.details = error.details();
        }
        link.send(reply.encode());
        if (helper && reply.kind == ReplyKind::Done)
            helper->prepareNext();
    }
    // Destructors could hang in a driver that a kernel has damaged.
    std::_Exit(0);
}

} // namespace umatscope
