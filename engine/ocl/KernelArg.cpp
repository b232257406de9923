#include "engine/ocl/KernelArg.h"

#include "engine/base/Memory.h"

namespace umatscope {

KernelArg KernelArg::ReadOnlyNoSize(const UMat& mat) {
    return KernelArg({mat.buffer(), static_cast<std::int32_t>(mat.step()), static_cast<std::int32_t>(mat.offset())});
}

KernelArg KernelArg::ReadOnly(const UMat& mat, int vectorWidth) {
    KernelArg arg = ReadOnlyNoSize(mat);
    arg.m_values.emplace_back(mat.shape().height);
    arg.m_values.emplace_back(static_cast<std::int32_t>(divideUp(mat.shape().rowSamples(), vectorWidth)));
    return arg;
}

} // namespace umatscope
