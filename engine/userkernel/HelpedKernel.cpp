#include "engine/userkernel/HelpedKernel.h"

namespace umatscope {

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
