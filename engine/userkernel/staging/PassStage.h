#pragma once

#include "engine/userkernel/helper/HelpedStep.h"
#include "engine/userkernel/staging/HeldMemory.h"

namespace umatscope {

/// The memory of a step's passes, which stays on the device from one pass to the next and between runs.
class PassStage {
public:
    /// Forgets which memory is in use. It keeps all of it, until `dropUnused`.
    void begin() { m_used.clear(); }
    void dropUnused();

    /// Gives each pass of the plan its memory, uploads what is new, and fills the tables. The launch is that of the
    /// last pass, and all else runs before it.
    StagedLaunch stage(const std::shared_ptr<Program>& program, const KernelPlan& plan, const HelpedRun& run);
    /// Of the last pass that was staged: the memory of each argument that has any.
    const std::vector<HeldMemory*>& arguments() const { return m_arguments; }
    const std::vector<HeldMemory*>& used() const { return m_used; }
    /// Brings the latest picture of the launched passes into the chain's format, and downloads it.
    void collect(const KernelPlan& plan, const HelpedRun& run, Image& into);
    /// How often memory was allocated.
    std::size_t allocations() const { return m_allocations; }

    static void fillTable(const HeldMemory& held, Program& program, const KernelPlan& plan, const BoundPass& pass,
                          const HelpedRun& run);

private:
    HeldMemory& hold(const std::string& role, const Holding& holding, const Device& device);
    HeldMemory& holdInput(const Holding& wanted, const KernelPlan& plan, const HelpedRun& run);
    HeldMemory& holdSource(const Holding& wanted, const KernelPlan& plan, const HelpedRun& run, Preludes& preludes);
    HeldMemory& holdArgument(const Holding& holding, const KernelPlan& plan, const HelpedRun& run, Preludes& preludes);
    /// What copies a picture, by way of plain buffers if the formats differ and an image2d_t holds it.
    std::function<double()> transfer(const HeldMemory& from, const HeldMemory& to, const HelpedRun& run);

    /// By their roles.
    std::multimap<std::string, HeldMemory> m_held;
    std::vector<HeldMemory*> m_used;
    std::vector<HeldMemory*> m_arguments;
    /// The results so far, by their pictures. One that is made of planes has three.
    std::multimap<std::string, HeldMemory*> m_pictures;
    std::size_t m_allocations = 0;
};

} // namespace umatscope
