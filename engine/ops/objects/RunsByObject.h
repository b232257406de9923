#pragma once

#include "engine/ops/Table.h"

#include <mutex>

namespace umatscope {

/// Finds each object's runs. It sorts them when the first object is asked for, which any thread may do.
class RunsByObject {
public:
    RunsByObject(ObjectRuns runs, std::size_t objects) : m_runs(std::move(runs)), m_objects(objects) {}

    ObjectRuns of(std::size_t object);

private:
    void sort();

    ObjectRuns m_runs;
    std::size_t m_objects;
    /// Places in `m_runs`, object by object, and where each object's start among them.
    std::vector<std::uint32_t> m_places;
    std::vector<std::uint32_t> m_firsts;
    std::once_flag m_sorted;
};

} // namespace umatscope
