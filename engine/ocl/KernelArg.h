#pragma once

#include "engine/ocl/UMat.h"

#include <variant>

namespace umatscope {

/// The bytes of an argument whose type is not known.
struct RawValue {
    std::string bytes;
};

/// One or more consecutive kernel arguments. The factories carry OpenCV's names and expand as OpenCV's do.
class KernelArg {
public:
    using Value = std::variant<cl::Buffer, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                               std::uint32_t, std::int64_t, std::uint64_t, float, double, RawValue, cl::LocalSpaceArg>;

    // NOLINTBEGIN(readability-identifier-naming)

    /// Pointer, step and offset.
    static KernelArg ReadOnlyNoSize(const UMat& mat);

    /// Pointer, step, offset, rows and columns. Columns count vectors of `vectorWidth` samples, rounded up.
    static KernelArg ReadOnly(const UMat& mat, int vectorWidth = 1);
    static KernelArg WriteOnly(const UMat& mat, int vectorWidth = 1) { return ReadOnly(mat, vectorWidth); }

    /// One scalar or plain buffer.
    static KernelArg Constant(Value value) { return KernelArg({std::move(value)}); }

    static KernelArg Constants(std::vector<Value> values) { return KernelArg(std::move(values)); }
    // NOLINTEND(readability-identifier-naming)

    const std::vector<Value>& values() const { return m_values; }

private:
    explicit KernelArg(std::vector<Value> values) : m_values(std::move(values)) {}

    std::vector<Value> m_values;
};

} // namespace umatscope
