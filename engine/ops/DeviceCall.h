#pragma once

#include "engine/cache/ProgramCache.h"
#include "engine/ocl/UMat.h"
#include "engine/ops/Values.h"

#include <any>
#include <stop_token>
#include <typeindex>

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
    std::map<std::type_index, std::any> m_states;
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
    /// For a Clean operation: what the selected pixels of `src` hold.
    double maskValue = 0;
    /// For a Clean operation: see ops/gaps. Null if every pixel holds data.
    const UMat* gaps = nullptr;
};

} // namespace umatscope
