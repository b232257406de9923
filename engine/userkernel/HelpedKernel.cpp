#include "engine/userkernel/HelpedKernel.h"

namespace umatscope {

void HelpedKernel::forEachPass(const std::function<void()>& use) {
    const KernelPlan whole = job.plan;
    for (std::size_t pass = 0; pass < std::max<std::size_t>(1, whole.passes.size()); ++pass) {
        job.plan = whole.passes.empty() ? whole : whole.upTo(pass);
        use();
    }
}

void withKernelOf(Engine& engine, const Request& request, const std::function<void(HelpedKernel&)>& use) {
    if (!request.chain.takesSource())
        throw Error::ofUsage("this needs a kernel of your own, which --kernel gives, or a capture");
    engine.evaluator.withCallOf(request, [&](DeviceResources& resources, const StepCall& call) {
        HelperRunner& helper = HelperRunner::of(resources);
        HelpedKernel kernel{helper, call, helper.jobFor(call)};
        use(kernel);
    });
}

} // namespace umatscope
