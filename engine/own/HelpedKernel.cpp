#include "engine/own/HelpedKernel.h"

namespace umatscope {

void withKernelOf(Engine& engine, const Request& request, const std::function<void(HelpedKernel&)>& use) {
    if (!request.chain.runsApart())
        throw Error::ofUsage("this needs a kernel of your own, which --kernel gives, or a capture");
    engine.evaluator.approach(request, [&](ApartRunner& runner, const ApartRunner::Call& call) {
        auto& helper = dynamic_cast<HelperRunner&>(runner);
        HelpedKernel kernel{helper, call, helper.jobFor(call)};
        use(kernel);
    });
}

} // namespace umatscope
