#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ops/call/Plane.h"

#include <any>
#include <typeindex>
#include <unordered_map>

namespace umatscope {

/// What operations keep on one device between calls, such as scratch buffers: one object of each type.
class DeviceStates {
public:
    template <class State>
    State& get() {
        std::any& held = m_states[typeid(State)];
        return held.has_value() ? std::any_cast<State&>(held) : held.emplace<State>();
    }

private:
    /// Not a std::map, since MinGW's order of types contradicts itself where some are local to a file.
    std::unordered_map<std::type_index, std::any> m_states;
};

/// Where a back end runs the code that it does not trust.
enum class Isolation : std::uint8_t {
    /// A crash or an endless loop ends only the helper.
    HelperProcess,
    ThisProcess,
};

/// What runs such code. It outlives the images, since starting one takes a driver's start.
class KernelHelper {
public:
    virtual ~KernelHelper() = default;
    /// Waits at most that long for its programs to be written.
    virtual void finishStoring(std::chrono::milliseconds patience, std::vector<std::string>& notices) = 0;
};

/// All that the steps on one device share.
class DeviceResources {
public:
    DeviceResources(const Device& on, ProgramCache& programs) : device(on), cache(programs) {}

    MatPool& poolFor(const Shape& shape) {
        return m_pools.try_emplace({shape.channels, shape.depth}, device).first->second;
    }
    const UMat& matOf(Plane& plane) { return plane.onDevice(poolFor(plane.shape())); }
    /// With unspecified content. That is known and wrong while `spoilsOutputs` is set.
    std::shared_ptr<UMat> lease(const Shape& shape) { return spoiled(poolFor(shape).lease(shape)); }
    PackedMask leaseMask(const Shape& shape);
    /// Frees the buffers that no Plane holds.
    void releaseIdle();

    const Device& device;
    ProgramCache& cache;
    DeviceStates states;
    Isolation isolation = device.tenancy() == Tenancy::Library ? Isolation::ThisProcess : Isolation::HelperProcess;
    /// The first operation that needs one makes it.
    std::unique_ptr<KernelHelper> helper;
    bool spoilsOutputs = false;

private:
    std::shared_ptr<UMat> spoiled(std::shared_ptr<UMat> mat) const;

    /// By channels and depth, since a pool keeps idle buffers of one shape only.
    std::map<std::pair<int, Depth>, MatPool> m_pools;
    MatPool m_masks{device};
};

} // namespace umatscope
