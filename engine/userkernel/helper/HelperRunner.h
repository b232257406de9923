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
    /// What a run of that call would ask of the helper, with a plan that is bound. A new text is built for that, and
    /// `building` gets the helper's reply if it is not null. Throws Error.
    HelperJob jobFor(const StepCall& call, HelperReply* building = nullptr);
    /// The bound plan of a step that is to race against that call's.
    KernelPlan rivalPlan(const StepCall& call, const Step& rival);
    /// For such a job with another kind. It is not recorded, and throws as a run does.
    HelperReply ask(const StepCall& call, const HelperJob& job) { return exchange(call, job, nullptr); }
    /// The pixels that a run of that job leaves as they were.
    std::size_t countUnwritten(const StepCall& call, HelperJob job);

    void finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices) override;

private:
    /// A slider changes neither a kernel's signature nor how it is bound, so both are kept.
    struct KnownBinding {
        /// Its values are all 0, and it has no range.
        KernelPlan unbound;
        int cacheGeneration = 0;
        std::vector<BuiltKernel> kernels;
        KernelPlan bound;
        std::optional<std::string> likelyCause;
    };
    struct Slot {
        KnownBinding binding;
        std::uint64_t inputSerial = 0;
        bool holdsColours = false;
        std::shared_ptr<const Capture> capture;
        std::shared_ptr<SharedImage> input;
        /// Each with the image that it holds.
        std::map<std::string, std::pair<Image, std::shared_ptr<SharedImage>>> further;
        std::vector<std::shared_ptr<SharedImage>> results;
    };

    HelperReply exchange(const StepCall& call, const HelperJob& job, const SharedImage* result);
    HelperReply send(const StepCall& call, const HelperJob& job, const std::vector<const Handle*>& files);
    void record(HelperReply& reply, const HelperJob& job);
    void share(const StepCall& call, const KernelPlan& plan, Slot& slot) const;
    void bind(const StepCall& call, HelperJob& job, HelperReply* building);
    /// See likelyCause. It is looked for once for each binding.
    std::string causeOfFailure(const StepCall& call, const HelperJob& job);

    ProgramCache& m_cache;
    const Device& m_device;
    Isolation m_isolation;
    std::optional<HelperProcess> m_helper;
    std::optional<KernelServer> m_server;
    std::map<std::size_t, Slot> m_slots;
};

} // namespace umatscope
