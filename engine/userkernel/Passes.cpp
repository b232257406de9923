#include "engine/userkernel/Passes.h"

#include "engine/ops/frame/HostFrame.h"
#include "engine/userkernel/HelpedKernel.h"
#include "engine/userkernel/binding/Arrangement.h"

namespace umatscope {

namespace {

/// With a `side`, the helper thins it out until no side is longer.
PassPicture depicted(Engine& engine, const Request& request, std::size_t pass, std::size_t side) {
    PassPicture picture;
    withKernelOf(engine, request, [&](HelpedKernel& kernel) {
        if (pass >= kernel.job.plan.passes.size() || kernel.job.plan.passes[pass].picture.empty())
            return;
        kernel.job.plan = kernel.job.plan.upTo(pass);
        kernel.job.size = {side, side};
        const HelperReply reply = kernel.ask(HelperJob::Kind::Depict);
        picture.image = Holding{Placing::packed(reply.shape), {}, reply.shape}.unpack(reply.contents.at(0));
        const Range own = reply.shape.depth == Depth::U8 ? limits(Depth::U8) : finiteRange(picture.image);
        picture.range = kernel.job.plan.passes.back().shown.range.value_or(own);
    });
    return picture;
}

} // namespace

KernelPlan boundPlanOf(Engine& engine, const Request& request) {
    KernelPlan plan;
    withKernelOf(engine, request, [&](HelpedKernel& kernel) { plan = kernel.job.plan; });
    return plan;
}

PassPicture pictureOfPass(Engine& engine, const Request& request, std::size_t pass) {
    return depicted(engine, request, pass, 0);
}

Image thumbnailOfPass(Engine& engine, const Request& request, std::size_t pass, int side) {
    const PassPicture picture = depicted(engine, request, pass, side);
    if (picture.image.empty())
        return {};
    const FrameGeometry geometry = FrameGeometry::ofWhole(picture.image.shape(), side);
    PerPicture<Image> pictures;
    pictures[Picture::Step] = picture.image;
    Image pixels(geometry.shape());
    renderNearest({{{Picture::Step, picture.range}, geometry.covered}}, geometry, pictures, pixels);
    return pixels;
}

} // namespace umatscope
