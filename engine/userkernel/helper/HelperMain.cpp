#include "engine/userkernel/helper/HelperMain.h"

#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/platform/Link.h"
#include "engine/platform/Process.h"
#include "engine/platform/Streams.h"
#include "engine/userkernel/helper/BinaryHelper.h"
#include "engine/userkernel/helper/Duel.h"
#include "engine/userkernel/helper/HelpedStep.h"
#include "engine/userkernel/helper/KernelServer.h"
#include "engine/userkernel/helper/Protocol.h"
#include "engine/userkernel/helper/SharedImage.h"
#include "engine/userkernel/helper/TrialRun.h"
#include "engine/userkernel/probing/ProbeRun.h"

#include <cstdio>
#include <list>

namespace umatscope {
namespace {

HelperReply makeBinary(const HelperJob& job) {
    Recorder recorder;
    const Device device(findDevice(job.deviceIdentity), recorder);
    return {.binary = Program::compile(device, job.plan.source, join(job.plan.options, " "), job.flags).binary()};
}

} // namespace

void becomeHelperIfAsked(int argc, char** argv) {
    if (argc != 2 || argv[1] != helperFlag)
        return;
    // However the parent ends, so does the helper, even inside a kernel. If it has ended already, no job will come.
    endWithParent();

    const Link link = Link::toParent();
    using ReplyKind = HelperReply::Kind;
    const OutputSwitch output;
    const KernelServer::Listener listener{[&](ReplyKind kind) { link.send(HelperReply{kind}.encode()); },
                                          [&](bool isOn) { output.set(isOn); }};
    std::optional<KernelServer> helper;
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
                helper.emplace(job, listener);
            std::vector<const Handle*> files;
            for (const Handle& file : message->files)
                files.push_back(&file);
            reply = !helper ? makeBinary(job) : needsDevice ? helper->run(job, files) : helper->finishStoring();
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
