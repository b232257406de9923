#include "engine/helper/HelperMain.h"

#include "engine/base/Text.h"
#include "engine/helper/BinaryHelper.h"
#include "engine/helper/GuardedMat.h"
#include "engine/helper/Link.h"
#include "engine/helper/Protocol.h"
#include "engine/helper/SharedImage.h"
#include "engine/helper/Signature.h"
#include "engine/helper/Unwritten.h"
#include "engine/ops/threshold/DeviceThreshold.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace umatscope {
namespace {

using Kind = HelperReply::Kind;

cl::Device findDevice(const std::string& identity) {
    const Discovery found = discoverDevices();
    for (std::size_t index = 0; index < found.handles.size(); ++index) {
        if (found.list.devices[index].identity() == identity)
            return found.handles[index];
    }
    throw Error("the helper process cannot find the device " + identity);
}

HelperReply makeBinary(const HelperJob& job) {
    Recorder recorder;
    const Device device(findDevice(job.deviceIdentity), recorder);
    return {.binary = Program::compile(device, job.source, join(job.options, " "), job.flags).binary()};
}

/// Runs jobs on the device and the cache folder that the first one names.
class Helper {
public:
    Helper(const Link& link, const HelperJob& first)
        : m_link(link), m_device(findDevice(first.deviceIdentity), m_recorder),
          m_cache(BinaryStore(first.cacheFolder), m_recorder,
                  {[this](const Lookup&) { announce(Kind::Compiling); },
                   first.makesBinariesApart ? binaryFromHelper : nullptr}) {}

    HelperReply run(const HelperJob& job, const std::vector<Descriptor>& files) {
        HelperReply reply;
        m_cache.collectStored();
        Recording recording(m_recorder, Purpose::Chain);
        hold(job.shape, files.at(0));
        if (std::exchange(m_generation, job.cacheGeneration) != job.cacheGeneration)
            m_cache.clearMemory();
        m_cache.setPolicy(job.policy);
        std::shared_ptr<Program> program;
        try {
            program = launch(job, reply);
        } catch (const Error&) {
            m_cache.discardCompiled();
            throw;
        }
        if (reply.kind == Kind::Corrupted)
            return reply;
        m_dst->mat().download(resultIn(files.at(1), job.shape));
        reply.events = recording.finish().events;
        reply.unwrittenPixels = findUnwritten(*program, job, resultIn(files.at(1), job.shape));
        return withStoring(std::move(reply));
    }

    HelperReply finishStoring() {
        m_cache.finishStoring();
        return withStoring({});
    }

    /// Stores new programs and does the next run's wipe now, while the parent paints.
    void prepareNext() {
        if (m_dst && m_dstIsUsed)
            m_dst->wipe();
        m_dstIsUsed = false;
        m_cache.storeCompiled();
    }

private:
    void announce(Kind kind) const { m_link.send(HelperReply{kind}.encode()); }

    HelperReply withStoring(HelperReply reply) {
        reply.storing = m_recorder.takeBackground();
        reply.notices = m_cache.takeNotices();
        return reply;
    }

    /// Uploads the source if it is new.
    void hold(const Shape& shape, const Descriptor& file) {
        if (identityOf(file) == m_sourceIdentity)
            return;
        m_sourceIdentity = 0;
        m_results.clear();
        m_src.reset();
        m_dst.reset();
        m_source = mapImage(file, shape, Access::Read);
        m_src.emplace(m_device, shape).mat().upload(m_source);
        m_dst.emplace(m_device, shape);
        m_sourceIdentity = identityOf(file);
    }

    Image& resultIn(const Descriptor& file, const Shape& shape) {
        Image& mapped = m_results[identityOf(file)];
        if (mapped.empty())
            mapped = mapImage(file, shape, Access::Write);
        return mapped;
    }

    std::size_t findUnwritten(Program& program, const HelperJob& job, const Image& result) {
        constexpr std::uint8_t otherFilling = 0x7a;
        if (!holdsFilling(result, GuardedMat::pattern))
            return 0;
        m_dst->wipe(otherFilling);
        announce(Kind::Launching);
        launchThreshold(program, m_src->mat(), m_dst->mat(), job.params, job.launch);
        announce(Kind::Finishing);
        return countUnwritten(result, GuardedMat::pattern, m_dst->mat().download(), otherFilling);
    }

    std::shared_ptr<Program> launch(const HelperJob& job, HelperReply& reply) {
        auto program = m_cache.get(m_device, {"threshold", job.source, true}, job.options);
        const bool isNew = m_recorder.since(0).back().lookup()->origin != Origin::Memory;
        if (isNew)
            requireThresholdSignature(*program, job.shape.depth);
        if (std::exchange(m_dstIsUsed, true))
            m_dst->wipe();
        announce(Kind::Launching);
        launchThreshold(*program, m_src->mat(), m_dst->mat(), job.params, job.launch);
        announce(Kind::Finishing);

        // Comparing the source costs a download, so only a program's first run pays for it.
        if (const std::string damage = m_dst->damage(); !damage.empty())
            reply.error = "the kernel wrote out of bounds: " + damage + " of dst";
        else if (isNew && (!m_src->damage().empty() || countDifferences(m_src->mat().download(), m_source) > 0))
            reply.error = "the kernel wrote to src, which is read-only";
        reply.kind = reply.error.empty() ? Kind::Done : Kind::Corrupted;
        return program;
    }

    const Link& m_link;
    Recorder m_recorder;
    Device m_device;
    ProgramCache m_cache;
    int m_generation = 0;
    std::uint64_t m_sourceIdentity = 0;
    Image m_source;
    std::optional<GuardedMat> m_src;
    std::optional<GuardedMat> m_dst;
    bool m_dstIsUsed = false;
    std::map<std::uint64_t, Image> m_results;
};

} // namespace

void becomeHelperIfAsked(int argc, char** argv) {
    if (argc != 2 || argv[1] != helperFlag)
        return;
    // However the parent ends, so does the helper, even inside a kernel. If it has ended already, no job will come.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    // A kernel's printf must not land among the parent's JSON.
    dup2(STDERR_FILENO, STDOUT_FILENO);

    const Link link{Descriptor(helperSocket)};
    std::optional<Helper> helper;
    while (const std::optional<Link::Message> message = link.receive()) {
        // The parent waits for each reply, so more to read can only be its end.
        if (link.waitForMessage({}))
            break;
        HelperReply reply{Kind::Failed};
        try {
            const HelperJob job = HelperJob::decode(message->bytes);
            prctl(PR_SET_NAME, job.kind == HelperJob::Kind::Binary ? "umatscope-store" : "umatscope-cl");
            if (job.kind == HelperJob::Kind::Run && !helper)
                helper.emplace(link, job);
            reply = !helper                            ? makeBinary(job)
                    : job.kind == HelperJob::Kind::Run ? helper->run(job, message->files)
                                                       : helper->finishStoring();
        } catch (const Error& error) {
            reply.error = error.what();
            reply.details = error.details();
        }
        link.send(reply.encode());
        if (helper && reply.kind == Kind::Done)
            helper->prepareNext();
    }
    // Destructors could hang in a driver that a kernel has damaged.
    std::_Exit(0);
}

} // namespace umatscope
