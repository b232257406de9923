#pragma once

#include "engine/ops/call/DeviceResources.h"
#include "engine/ops/call/StepCall.h"

namespace umatscope {

struct MaskRule;

/// A step's call on a device. Inputs are uploaded, packed or unpacked only when the operation asks for them so.
class DeviceCall : public StepCall {
public:
    DeviceCall(const StepCall& call, DeviceResources& shared, StepResult& made)
        : StepCall(call), resources(shared), result(made) {}

    const Device& device() const { return resources.device; }
    const UMat& src() const { return resources.matOf(input); }
    /// For a call that has an `other`.
    const UMat& otherMat() const { return resources.matOf(*other); }
    /// The result as samples, in the shape that the operation declares. It does not overlap the inputs.
    UMat& dst() const;

    /// The bits of an input of one channel. They can be those that the plane holds, so nothing may write to them.
    PackedMask bitsOf(Plane& plane, const MaskRule& rule) const;
    /// Makes a mask the result, in place of `dst`. Its set bits stand for `value`, and the others for 0.
    void giveMask(const PackedMask& mask, double value) const;

    DeviceResources& resources;
    StepResult& result;
    ProgramCache& cache = resources.cache;
    DeviceStates& states = resources.states;
    const Values& values = step.values;
    /// If the input is a mask: what its selected pixels hold.
    double maskValue = stepInput.maskValue;

private:
    mutable std::shared_ptr<UMat> m_dst;
};

} // namespace umatscope
