#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ops/ApartRunner.h"
#include "engine/own/helper/HelperProcess.h"
#include "engine/own/helper/Protocol.h"
#include "engine/own/helper/SharedImage.h"

#include <stop_token>

namespace umatscope {

/// Runs edited kernels in a helper process, which stays alive between runs and shares the pixels.
/// After a crash, an overrun, a time-out or a stop, the next run starts a new one.
/// That limits the harm of a mistake, but is no security boundary: the helper has all the user's rights.
class HelperRunner final : public ApartRunner {
public:
    /// The helper follows the folder, the policy and the hooks of `cache`.
    HelperRunner(ProgramCache& cache, const Device& device) : m_cache(cache), m_device(device) {}

    Image run(const Call& call, StepFindings& found) override;
    /// What a run of that call would ask of the helper. Throws Error.
    HelperJob jobFor(const Call& call) const;
    /// For such a job with another kind. It is not recorded, and throws as a run does.
    HelperReply ask(const Call& call, const HelperJob& job) { return exchange(call, job, nullptr); }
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

    HelperReply exchange(const Call& call, const HelperJob& job, const SharedImage* result);
    void record(HelperReply& reply, const HelperJob& job);
    void share(const Call& call, Slot& slot) const;

    ProgramCache& m_cache;
    const Device& m_device;
    std::optional<HelperProcess> m_helper;
    std::map<std::size_t, Slot> m_slots;
};

} // namespace umatscope
