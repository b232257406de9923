#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ops/call/DeviceResources.h"
#include "engine/ops/call/StepCall.h"
#include "engine/userkernel/helper/HelperProcess.h"
#include "engine/userkernel/helper/KernelServer.h"
#include "engine/userkernel/helper/Protocol.h"
#include "engine/userkernel/helper/SharedImage.h"

#include <stop_token>

namespace umatscope {

/// Runs users' kernels on a KernelServer, which stays alive between runs and shares the pixels. Where the back end asks
/// for isolation, that lies in a helper process, and after a crash, an overrun, a time-out or a stop the next run
/// starts a new one. That limits the harm of a mistake, but is no security boundary: the helper has all the user's
/// rights.
class HelperRunner final : public KernelHelper {
public:
    /// The server follows the folder, the policy and the hooks of the resources' cache.
    explicit HelperRunner(const DeviceResources& resources)
        : m_cache(resources.cache), m_device(resources.device), m_isolation(resources.isolation) {}
    /// The one that they hold, which is made at the first call.
    static HelperRunner& of(DeviceResources& resources);

    /// What the server does is recorded as if it had happened here. Throws Error with the cause of any failure.
    StepResult run(const StepCall& call);
    /// What a run of that call would ask of the helper. Throws Error.
    HelperJob jobFor(const StepCall& call) const;
    /// For such a job with another kind. It is not recorded, and throws as a run does.
    HelperReply ask(const StepCall& call, const HelperJob& job) { return exchange(call, job, nullptr); }
    void finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices) override;

private:
    struct Slot {
        std::uint64_t inputSerial = 0;
        std::shared_ptr<const Capture> capture;
        std::shared_ptr<SharedImage> input;
        /// Each with the image that it holds.
        std::map<std::string, std::pair<Image, std::shared_ptr<SharedImage>>> further;
        std::vector<std::shared_ptr<SharedImage>> results;
    };

    HelperReply exchange(const StepCall& call, const HelperJob& job, const SharedImage* result);
    void record(HelperReply& reply, const HelperJob& job);
    void share(const StepCall& call, Slot& slot) const;

    ProgramCache& m_cache;
    const Device& m_device;
    Isolation m_isolation;
    std::optional<HelperProcess> m_helper;
    std::optional<KernelServer> m_server;
    std::map<std::size_t, Slot> m_slots;
};

} // namespace umatscope
