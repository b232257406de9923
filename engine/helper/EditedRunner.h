#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/helper/HelperProcess.h"
#include "engine/helper/Protocol.h"
#include "engine/helper/SharedImage.h"
#include "engine/ops/edited/EditedOperation.h"

#include <stop_token>

namespace umatscope {

/// Runs edited kernels in a helper process, which stays alive between runs and shares the pixels.
/// After a crash, an overrun, a time-out or a stop, the next run starts a new one.
/// This contains mistakes. It is no security boundary: the helper has all the user's rights.
class EditedRunner {
public:
    struct Result {
        Image picture;
        std::size_t unwrittenPixels = 0;
        std::vector<std::string> notices;
    };

    /// The helper follows the folder, the policy and the hooks of `cache`.
    EditedRunner(ProgramCache& cache, const Device& device) : m_cache(cache), m_device(device) {}

    /// What the helper does is recorded as if it had happened here. Throws Error with the cause of any failure.
    Result run(const KernelJob& kernel, const Image& image, const std::stop_token& stop);

    /// Waits at most that long for the helper to write its programs.
    void finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices);

    /// Gives up the pixels, and the helper with them, unless they are `image`'s.
    void releaseUnless(const Image& image);

private:
    HelperJob jobFor(const KernelJob& kernel, const Shape& shape) const;
    void record(HelperReply& reply, const HelperJob& job);
    std::shared_ptr<SharedImage> share(const Image& image);
    HelperReply nextReply(double limitSeconds, const std::stop_token& stop, bool launching);
    HelperReply await(const HelperJob& job, double timeLimit, const std::stop_token& stop);
    [[noreturn]] void abandon(const std::string& cause);

    ProgramCache& m_cache;
    const Device& m_device;
    std::optional<HelperProcess> m_helper;
    Image m_shared;
    std::shared_ptr<SharedImage> m_source;
    std::vector<std::shared_ptr<SharedImage>> m_results;
};

} // namespace umatscope
