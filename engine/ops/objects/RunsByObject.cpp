#include "engine/ops/objects/RunsByObject.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/ops/objects/Geometry.h"

#include <algorithm>
#include <utility>

namespace umatscope {

ObjectRuns RunsByObject::of(std::size_t object) {
    std::call_once(m_sorted, &RunsByObject::sort, this);
    const auto places = std::span(m_places).first(m_firsts[object + 1]).subspan(m_firsts[object]);
    const std::shared_ptr<std::byte> memory = allocateZeroed(places.size() * sizeof(ObjectRun));
    const std::span runs(reinterpret_cast<ObjectRun*>(memory.get()), places.size());
    shareRuns(runs.size(), 0, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i)
            runs[i] = m_runs.all[places[i]];
    });
    return {runs, memory};
}

/// A counting sort, in which each core takes a share of the runs.
void RunsByObject::sort() {
    const std::span<const ObjectRun> runs = m_runs.all;
    // Each share has a count for every object, and those must not outnumber the runs.
    const std::size_t shares =
        std::clamp<std::size_t>(runs.size() / std::max<std::size_t>(2 * m_objects, 1 << 15), 1, coreCount());
    std::vector<std::uint32_t> next(shares * m_objects);
    const auto forEachRun = [&](const auto& use) {
        inParallel(shares, [&](std::size_t share, std::size_t /*worker*/) {
            for (std::size_t place = share * runs.size() / shares, end = (share + 1) * runs.size() / shares;
                 place < end; ++place)
                use(next[share * m_objects + runs[place].object], place);
        });
    };

    forEachRun([](std::uint32_t& count, std::size_t /*place*/) { ++count; });
    m_firsts.resize(m_objects + 1);
    std::uint32_t before = 0;
    for (std::size_t object = 0; object < m_objects; ++object) {
        for (std::size_t share = 0; share < shares; ++share)
            before += std::exchange(next[share * m_objects + object], before);
        m_firsts[object + 1] = before;
    }
    m_places.resize(runs.size());
    forEachRun([this](std::uint32_t& free, std::size_t place) { m_places[free++] = place; });
}

} // namespace umatscope
