#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/Operation.h"

#include <any>
#include <stop_token>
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

/// All that an operation's device function gets.
struct DeviceCall {
    ProgramCache& cache;
    DeviceStates& states;
    const UMat& src;
    /// It has the shape of the operation's result, and does not overlap `src`.
    UMat& dst;
    const Values& values;
    std::stop_token stop;
    /// If `src` is a mask: what its selected pixels hold.
    double maskValue = 0;
    /// The second input. It is null for the gaps of an image that has none.
    const UMat* other = nullptr;
    /// It differs between two calls exactly if the pixels of `src` do.
    std::uint64_t serial = 0;
    /// For an operation that gives a table, and has no use for `dst`.
    Table* table = nullptr;
    // See HostCall.
    Measurand measurand;
    Histogram* distribution = nullptr;
};

} // namespace umatscope
