#pragma once

#include "engine/userkernel/binding/ArgumentNames.h"
#include "engine/userkernel/dryrun/DryRun.h"

namespace umatscope {

/// Dry runs of neighbouring work-items on a made-up image, which show how a kernel walks through its buffers.
class Survey {
public:
    /// Both are multiples of every usual vector and channel count, and neither divides a small multiple of the other.
    static constexpr double width = 1104;
    static constexpr double height = 624;
    static constexpr std::uint64_t groupSide = 16;

    /// `defines` are those that the lexemes still name.
    Survey(const Tokens& lexemes, const BuiltKernel& kernel, NamedNumbers defines);

    /// Runs the work-items again, after `meanings`, `fixed` or `isSwapped` have changed.
    void repeat();
    /// One more work-item of the same launch, or of one that `change` has altered.
    DryTrace traceWith(const std::function<void(DryLaunch&)>& change) const;

    const DryLaunch& launch() const { return m_launch; }
    const DryTrace& trace() const { return m_trace; }
    const Footprint& footprintOf(const std::string& pointer) const { return footprintIn(m_trace, pointer); }
    /// The bytes between the accesses of two neighbours along an axis. It is NaN if they are unknown.
    double strideOf(const std::string& pointer, std::size_t axis) const {
        return shiftIn(m_neighbours.at(axis), pointer);
    }
    /// The same between this work-item and that of another trace.
    double shiftIn(const DryTrace& other, const std::string& pointer) const;
    /// Whether neighbours along each of the first two axes access other places.
    bool moves(const std::string& pointer) const;
    /// By how much the number that an argument is compared with grows along an axis.
    double growthOf(const std::string& limit, std::size_t axis) const;
    /// The names and values of the whole numbers that a slider or a define sets.
    const NamedNumbers& sliders() const { return m_sliders; }

    static const Footprint& footprintIn(const DryTrace& trace, const std::string& pointer);
    /// Whether a work-item gets as far as to store anything, or to read where the kernel only counts.
    static bool works(const DryTrace& trace);

    /// One for each argument.
    std::vector<Meaning> meanings;
    /// These values go before the made-up ones.
    NamedNumbers fixed;
    /// The first axis counts rows.
    bool isSwapped = false;

private:
    void makeUpValues();

    const Tokens& m_lexemes;
    const BuiltKernel& m_kernel;
    NamedNumbers m_defines;
    NamedNumbers m_sliders;
    DryLaunch m_launch;
    DryTrace m_trace;
    std::array<DryTrace, 3> m_neighbours;
};

} // namespace umatscope
