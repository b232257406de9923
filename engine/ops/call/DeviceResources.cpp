#include "engine/ops/call/DeviceResources.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Status.h"

namespace umatscope {

std::shared_ptr<UMat> DeviceResources::spoiled(std::shared_ptr<UMat> mat) const {
    if (spoilsOutputs)
        check(
            device.queue().enqueueFillBuffer(mat->buffer(), cl_uint{0xa5a5a5a5}, 0, mat->step() * mat->shape().height),
            "fill the result");
    return mat;
}

PackedMask DeviceResources::leaseMask(const Shape& shape) {
    constexpr int rowBytes = 4096;
    const MaskLayout layout = MaskLayout::between(shape, device.info());
    return {spoiled(m_masks.lease({rowBytes, static_cast<int>(divideUp(layout.bytes(), rowBytes))})), layout};
}

void DeviceResources::releaseIdle() {
    m_masks.release();
    for (auto& [form, pool] : m_pools)
        pool.release();
}

} // namespace umatscope
