#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/edited/EditedKernel.h"
#include "engine/edited/HelperProcess.h"
#include "engine/edited/Protocol.h"
#include "engine/edited/SharedImage.h"

#include <stop_token>

namespace umatscope {

/// Runs edited kernels in a helper process, which stays alive between runs and shares the pixels.
/// After a crash, an overrun, a time-out or a stop, the next run starts a new one.
/// This contains mistakes. It is no security boundary: the helper has all the user's rights.
class EditedRunner {
public:
    struct Call {
        const EditedKernel& kernel;
        const Image& image;
        ThresholdParams params;
        LaunchConfig launch;
        std::stop_token stop;
    };

    struct Result {
        Image picture;
        HelperReply reply;
    };

    /// The helper follows the folder and the policy of `cache`.
    EditedRunner(const ProgramCache& cache, ProgramCache::CompileCallback onCompile)
        : m_cache(cache), m_onCompile(std::move(onCompile)) {}

    /// The look-up in the reply has no reason yet. Throws Error with the cause of any failure.
    Result run(const DeviceInfo& device, const Call& call);

    /// Gives up the pixels, and the helper with them, unless they are `image`'s.
    void releaseUnless(const Image& image);

private:
    HelperJob jobFor(const DeviceInfo& device, const Call& call) const;
    std::shared_ptr<SharedImage> share(const Image& image);
    HelperReply nextReply(const Call& call, bool launching);
    HelperReply await(const HelperJob& job, const Call& call);
    [[noreturn]] void abandon(const std::string& cause);

    const ProgramCache& m_cache;
    ProgramCache::CompileCallback m_onCompile;
    std::optional<HelperProcess> m_helper;
    std::string m_deviceIdentity;
    Image m_shared;
    std::shared_ptr<SharedImage> m_source;
    std::vector<std::shared_ptr<SharedImage>> m_results;
};

} // namespace umatscope
