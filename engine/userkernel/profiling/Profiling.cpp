#include "engine/userkernel/profiling/Profiling.h"

#include "engine/userkernel/HelpedKernel.h"
#include "engine/userkernel/instrument/Extents.h"

namespace umatscope {

std::vector<KernelCost> profileKernel(Engine& engine, const Request& request) {
    std::vector<KernelCost> costs;
    withKernelOf(engine, request, [&](HelpedKernel& kernel) {
        kernel.forEachPass([&] {
            kernel.job.extents = extentsOf(kernel.job.plan, request.source.capture.get());
            costs.push_back(kernel.ask(HelperJob::Kind::Profile).cost);
        });
    });
    return costs;
}

} // namespace umatscope
