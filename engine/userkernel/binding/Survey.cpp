#include "engine/userkernel/binding/Survey.h"

#include <cmath>

namespace umatscope {

Survey::Survey(const Tokens& lexemes, const BuiltKernel& kernel, NamedNumbers defines)
    : meanings(kernel.signature.size()), m_lexemes(lexemes), m_kernel(kernel), m_defines(std::move(defines)) {}

/// Each pitch has a prime factor of its own, and each slider a small odd number, so that a stride shows its cause.
void Survey::makeUpValues() {
    constexpr std::array primes{101, 103, 107, 109, 113, 127, 131, 137};
    NamedNumbers& values = m_launch.values = m_sliders = m_defines;
    std::size_t pitches = 0;
    std::size_t sliders = 0;
    for (std::size_t i = 0; i < meanings.size(); ++i) {
        const KernelParameter& parameter = m_kernel.signature[i];
        const ValueType type = parameter.element();
        const bool isNumber = parameter.space == KernelParameter::Space::Private || meanings[i] != Meaning::None;
        for (std::size_t lane = 0; isNumber && type.scalar != nullptr && lane < type.lanes; ++lane) {
            const std::string name = laneName(parameter.name, lane, type.lanes);
            const std::map<Meaning, double> sizes{{Meaning::Width, width},
                                                  {Meaning::Height, height},
                                                  {Meaning::Size, lane == 0 ? width : height},
                                                  {Meaning::Count, width * height},
                                                  {Meaning::Channels, 3},
                                                  {Meaning::Offset, 0}};
            if (fixed.contains(name))
                continue;
            if (meanings[i] == Meaning::Pitch)
                values[name] = 192 * primes.at(pitches++ % primes.size());
            else if (meanings[i] != Meaning::None)
                values[name] = sizes.at(meanings[i]);
            else if (type.scalar->isWhole)
                values[name] = m_sliders[name] = static_cast<double>(3 + 2 * (sliders++ % 4));
            else
                values[name] = 1.5;
        }
    }
    for (const auto& [name, value] : fixed)
        values[name] = value;
}

void Survey::repeat() {
    const WorkSize size{static_cast<std::size_t>(width), static_cast<std::size_t>(height)};
    m_launch = {{21, 19, 0}, {size.x, size.y, 3}, {groupSide, groupSide, 1}, size};
    if (isSwapped)
        std::swap(m_launch.global[0], m_launch.global[1]);
    makeUpValues();
    m_trace = traceWith([](DryLaunch&) {});
    if (m_trace.dimensions == 1) {
        m_launch.global = {size.x * size.y, 1, 1};
        m_trace = traceWith([](DryLaunch&) {});
    }
    for (std::size_t axis = 0; axis < m_neighbours.size(); ++axis)
        m_neighbours.at(axis) =
            axis < m_trace.dimensions ? traceWith([axis](DryLaunch& launch) { ++launch.item.at(axis); }) : m_trace;
}

DryTrace Survey::traceWith(const std::function<void(DryLaunch&)>& change) const {
    DryLaunch launch = m_launch;
    change(launch);
    return dryRun(m_lexemes, m_kernel.entry, m_kernel.signature, launch);
}

const Footprint& Survey::footprintIn(const DryTrace& trace, const std::string& pointer) {
    static const Footprint none;
    const auto found = trace.pointers.find(pointer);
    return found != trace.pointers.end() ? found->second : none;
}

double Survey::shiftIn(const DryTrace& other, const std::string& pointer) const {
    const Reach& own = footprintOf(pointer).main();
    const Reach& theirs = footprintIn(other, pointer).main();
    return own.isKnown() && theirs.isKnown()
               ? std::max(std::abs(theirs.first - own.first), std::abs(theirs.end - own.end))
               : NAN;
}

bool Survey::moves(const std::string& pointer) const {
    return m_trace.dimensions == 0 ? footprintOf(pointer).main().end > width
                                   : strideOf(pointer, 0) > 0 && (m_trace.dimensions == 1 || strideOf(pointer, 1) > 0);
}

double Survey::growthOf(const std::string& limit, std::size_t axis) const {
    const NamedNumbers& next = m_neighbours.at(axis).comparedWith;
    return m_trace.comparedWith.contains(limit) && next.contains(limit)
               ? next.at(limit) - m_trace.comparedWith.at(limit)
               : 0;
}

bool Survey::works(const DryTrace& trace) {
    const bool onlyCounts = std::ranges::none_of(
        trace.pointers, [](const auto& each) { return each.second.writes.isInText && !each.second.isAtomic; });
    return std::ranges::any_of(trace.pointers, [&](const auto& each) {
        return onlyCounts ? each.second.reads.isReached && each.second.reads.first > 0 : each.second.writes.isReached;
    });
}

} // namespace umatscope
