#include "engine/ops/call/DeviceCall.h"

#include "engine/ops/mask/DeviceMask.h"

namespace umatscope {

UMat& DeviceCall::dst() const {
    if (!m_dst) {
        const Shape shape = step.gives(stepInput).shape;
        m_dst = into ? into : resources.lease(shape);
        result.plane = std::make_shared<Plane>(m_dst, resources.poolFor(shape));
    }
    return *m_dst;
}

PackedMask DeviceCall::bitsOf(Plane& plane, const MaskRule& rule) const {
    const bool isPlain = !rule.above && !rule.inverts;
    if (plane.nonZero && isPlain)
        return *plane.nonZero;
    PackedMask mask = resources.leaseMask(plane.shape());
    if (plane.nonZero && !rule.above)
        copyMask(cache, *plane.nonZero, {.inverts = true}, mask.layout, mask.bits());
    else
        pack(cache, resources.matOf(plane), rule, mask.layout, mask.bits());
    if (isPlain)
        plane.nonZero = mask;
    return mask;
}

void DeviceCall::giveMask(const PackedMask& mask, double value) const {
    const Shape shape = input.shape();
    result.plane = std::make_shared<Plane>(shape, resources.poolFor(shape), [&shared = resources, mask, shape, value] {
        std::shared_ptr<UMat> samples = shared.lease(shape);
        unpack(shared.cache, mask.bits(), mask.layout, value, *samples);
        return samples;
    });
    if (visitDepth(shape.depth, [&]<class T>(T) { return saturate<T>(value) != 0; }))
        result.plane->nonZero = mask;
}

} // namespace umatscope
