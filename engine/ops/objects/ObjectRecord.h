#pragma once

#include "engine/ops/objects/Objects.h"

namespace umatscope {

/// Reads what kernels/masks/objects.cl has added up for an object.
class ObjectRecord {
public:
    explicit ObjectRecord(Depth depth) : m_depth(depth) {}

    std::size_t limbs() const { return isFloat(m_depth) ? 4 : m_depth == Depth::S32 ? 2 : 1; }
    std::size_t maxima() const { return m_depth == Depth::F64 ? 8 : 6; }
    std::size_t words() const { return maxima() + 2 * (3 + limbs()); }

    Object decode(const std::uint32_t* record) const;

private:
    double sampleOf(std::uint32_t key, std::uint32_t lowerHalf) const;

    Depth m_depth;
};

} // namespace umatscope
