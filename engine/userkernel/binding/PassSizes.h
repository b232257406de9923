#pragma once

#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

/// What the formulas of a pass come to, for a plan's image and sliders. A formula that has no fitting value throws
/// Error.
class PassSizes {
public:
    PassSizes(const KernelPlan& plan, const BoundPass& pass);

    const Variables& variables() const { return m_variables; }
    /// Of a Formula or of Sliders, as the argument's type holds them.
    NumberList lanesOf(const BoundArgument& argument) const;
    /// The rows and the columns of a table. Any other array has one row.
    std::array<std::size_t, 2> sidesOf(const BoundArgument& array) const;
    std::size_t entriesOf(const BoundArgument& array) const { return sidesOf(array)[0] * sidesOf(array)[1]; }
    int borderOf(const BoundArgument& image) const;
    /// Of an image's buffer, with its border. Planes lie below each other, as one channel.
    Shape shapeOf(const BoundArgument& image) const;
    /// The local size as it is wished for, or fixed.
    NdRange::Sizes local() const;
    /// Before any rounding up to whole groups.
    NdRange range() const;
    /// The most work-items, up to 256, that a group can have if the driver chooses. It is 256 if it does not.
    std::uint64_t largestGroup() const;

private:
    std::uint64_t count(const std::string& formula, const std::string& what, Range range) const;

    const KernelPlan& m_plan;
    const BoundPass& m_pass;
    Variables m_variables;
};

} // namespace umatscope
