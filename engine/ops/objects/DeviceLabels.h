#pragma once

#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/mask/DeviceMask.h"
#include "engine/ops/objects/Objects.h"

namespace umatscope {

/// A mask on a device with the object of each of its runs, as kernels/masks/runs.cl describes them. An object of this
/// class serves one device, and holds the mask that it labelled last.
class DeviceLabels {
public:
    struct Counts {
        std::uint32_t runs = 0;
        std::uint32_t objects = 0;
    };
    /// Whether the caller needs the counts on the host right away.
    enum class Counting : bool { Later, Now };

    /// Labels the call's input. Where the call may queue, the buffers get the room that this step's last run needed,
    /// with some to spare, and the call's completion tells whether that was enough.
    void label(const DeviceCall& call, const MaskRule& rule, Connectivity connectivity, Counting counting);
    /// Whether it holds the labels of that plane's samples that are not 0.
    bool areOf(const Plane& mask, Connectivity connectivity) const {
        return m_serial == mask.serial() && m_connectivity == connectivity;
    }

    /// They are right once the call's completions have run, and at once unless `isQueued`.
    std::shared_ptr<const Counts> counts() const { return m_counts; }
    bool isQueued() const { return m_isQueued; }
    /// The kernels meet no more objects than this.
    std::uint32_t objectRoom() const { return m_objectRoom; }
    const MaskLayout& layout() const { return m_mask.layout; }
    const cl::Buffer& bits() const { return m_mask.bits(); }
    /// What a kernel takes as `RUNS, objects`.
    KernelArg arguments() const;
    /// The id of the object that has that pixel, or 0.
    std::size_t idAt(const Device& device, int x, int y) const;
    ObjectRuns listRuns(ProgramCache& cache, const Device& device);
    /// Of kernels/masks/sieve.cl.
    static std::shared_ptr<Program> sieveProgram(ProgramCache& cache, const Device& device);

    /// For every program that has kernels/masks/runs.cl.
    static BuildOptions options(const DeviceInfo& device);

private:
    /// For some bits, the number of those that count before each word.
    struct Ranks {
        ScratchBuffer ranks;
        ScratchBuffer bases;

        KernelArg of(const cl::Buffer& bits) const {
            return KernelArg::Constants({bits, ranks.buffer(), bases.buffer()});
        }
    };

    void rank(Program& program, const cl::Buffer& bits, std::uint32_t words, Ranks& into, std::uint32_t room);
    Counts awaitCounts(const Device& device) const;
    void queueCounts(const DeviceCall& call, const Counts& room);
    void planRoom(std::size_t slot, const Counts& needed);

    PackedMask m_mask;
    Ranks m_runs;
    ScratchBuffer m_rootBits;
    Ranks m_roots;
    ScratchBuffer m_links;
    ScratchBuffer m_objects;
    /// A list of runs lies in one of its buffers for as long as it lives.
    std::shared_ptr<MatPool> m_lists;
    std::shared_ptr<MatPool> m_readCounts;
    /// For the next run of each step, by its slot. A step that has none waits for its counts.
    std::map<std::size_t, Counts> m_rooms;
    std::shared_ptr<Counts> m_counts;
    bool m_isQueued = false;
    std::uint32_t m_objectRoom = 0;
    std::uint64_t m_serial = 0;
    Connectivity m_connectivity = Connectivity::Corners;
};

} // namespace umatscope
