#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/helper/HelperProcess.h"
#include "engine/helper/Protocol.h"
#include "engine/helper/SharedImage.h"

#include <stop_token>

namespace umatscope {

/// Runs edited kernels in a helper process, which stays alive between runs and shares the pixels.
/// After a crash, an overrun, a time-out or a stop, the next run starts a new one.
/// That limits the harm of a mistake, but is no security boundary: the helper has all the user's rights.
class EditedRunner {
public:
    struct Job {
        KernelPlan plan;
        /// In seconds, for one launch.
        double timeLimit = 0;
        /// See HelperJob.
        std::size_t slot = 0;
        std::uint64_t inputSerial = 0;
        Image input;
        std::shared_ptr<const Capture> capture;
        BufferView view;
        bool wantsMedian = false;
    };
    struct Result {
        Image picture;
        OwnRun run;
        std::vector<std::string> notices;
    };

    /// The helper follows the folder, the policy and the hooks of `cache`.
    EditedRunner(ProgramCache& cache, const Device& device) : m_cache(cache), m_device(device) {}

    /// What the helper does is recorded as if it had happened here. Throws Error with the cause of any failure.
    Result run(const Job& kernel, const std::stop_token& stop);

    /// Waits at most that long for the helper to write its programs.
    void finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices);

    /// Gives up the pixels, and the helper with them.
    void release();

private:
    struct Slot {
        std::uint64_t inputSerial = 0;
        std::shared_ptr<const Capture> capture;
        std::shared_ptr<SharedImage> input;
        std::vector<std::shared_ptr<SharedImage>> results;
    };

    HelperJob jobFor(const Job& kernel) const;
    void record(HelperReply& reply, const HelperJob& job);
    void share(const Job& kernel, Slot& slot) const;
    HelperReply nextReply(double limitSeconds, const std::stop_token& stop, bool launching);
    HelperReply await(const HelperJob& job, double timeLimit, const std::stop_token& stop);
    [[noreturn]] void abandon(const std::string& cause);

    ProgramCache& m_cache;
    const Device& m_device;
    std::optional<HelperProcess> m_helper;
    std::map<std::size_t, Slot> m_slots;
};

} // namespace umatscope
