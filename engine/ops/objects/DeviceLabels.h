#pragma once

#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/mask/DeviceMask.h"
#include "engine/ops/objects/Objects.h"

namespace umatscope {

/// A mask on a device with the object of each of its runs, as kernels/runs.cl describes them. An object of this class
/// serves one device, and holds the mask that it labelled last.
class DeviceLabels {
public:
    /// `serial` names the mask for `areOf`.
    void label(ProgramCache& cache, const UMat& src, const MaskRule& rule, Connectivity connectivity,
               std::uint64_t serial = 0);
    bool areOf(std::uint64_t serial, Connectivity connectivity) const {
        return m_serial == serial && m_connectivity == connectivity;
    }

    std::uint32_t objectCount() const { return m_objectCount; }
    const MaskLayout& layout() const { return m_layout; }
    const cl::Buffer& bits() const { return m_runs.bits.buffer(); }
    /// What a kernel takes as `RUNS, objects`.
    KernelArg arguments() const;
    /// The id of the object that has that pixel, or 0.
    std::size_t idAt(const Device& device, int x, int y) const;
    std::vector<ObjectRun> listRuns(ProgramCache& cache, const Device& device);
    /// Of kernels/sieve.cl.
    static std::shared_ptr<Program> sieveProgram(ProgramCache& cache, const Device& device);

    /// For every program that has kernels/runs.cl.
    static BuildOptions options(const DeviceInfo& device);

private:
    /// Bits with the number of those that count before each word.
    struct Ranked {
        ScratchBuffer bits;
        ScratchBuffer ranks;
        ScratchBuffer bases;

        /// Gives the number of all that count.
        std::uint32_t rank(Program& program, std::uint32_t words, bool ofStarts);
        KernelArg arguments() const { return KernelArg::Constants({bits.buffer(), ranks.buffer(), bases.buffer()}); }
    };

    MaskLayout m_layout;
    Ranked m_runs;
    Ranked m_roots;
    ScratchBuffer m_links;
    ScratchBuffer m_objects;
    ScratchBuffer m_listed;
    std::uint32_t m_runCount = 0;
    std::uint32_t m_objectCount = 0;
    std::uint64_t m_serial = 0;
    Connectivity m_connectivity = Connectivity::Corners;
};

} // namespace umatscope
