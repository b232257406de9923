#include "engine/userkernel/helper/TrialRun.h"

#include "engine/ocl/Status.h"

#include <deque>

namespace umatscope {
namespace {

/// Oclgrind reports each access to mapped memory with its line. It measures a mapping from the start of its memory
/// object, so that has to be a sub-buffer, and it counts the byte before the mapping in.
void fenceOff(const Device& device, cl::Buffer buffer, const TrialLaunch::Fence& fence, std::vector<cl::Memory>& kept) {
    const cl_buffer_region region{fence.offset + 1, fence.bytes - 1};
    cl_int status = CL_SUCCESS;
    const cl::Buffer part = buffer.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, "fence an image off");
    device.queue().enqueueMapBuffer(part, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, region.size, nullptr, nullptr,
                                    &status);
    check(status, "fence an image off");
    kept.push_back(part);
}

/// Buffers have no guards here, since those would hide a stray access from Oclgrind.
void runSimulated(const HelpedRun& run) {
    const auto& [launch, readOnly, aroundSources, fences, isSimulated] = run.job.trial;
    const std::shared_ptr<Program> program = run.buildAside(launch.source, {launch.options});
    run.reply.details.buildLog = program->buildLog();
    std::vector<cl::Memory> kept;
    std::vector<KernelArg::Value> memories;
    for (const Capture::Buffer& captured : launch.buffers) {
        const std::size_t index = memories.size();
        if (const ImageForm* form = launch.formOf(index)) {
            writeImageObject(run.device, kept.emplace_back(makeImageObject(run.device, *form)), *form, captured.before);
            memories.emplace_back(handleOf(kept.back()));
            continue;
        }
        const cl::Buffer buffer =
            allocateBuffer(run.device, captured.before.size(),
                           std::ranges::count(readOnly, index) > 0 ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE);
        check(run.device.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, captured.before.size(), captured.before.data()),
              "upload a buffer");
        memories.emplace_back(buffer);
    }
    for (const TrialLaunch::Fence& fence : fences)
        fenceOff(run.device, std::get<cl::Buffer>(memories.at(fence.buffer)), fence, kept);
    const StagedLaunch staged({program, launch.kernel}, launch, launch.range, memories);
    run.launch([&] { return staged.run(); });
}

} // namespace

void runTrial(const HelpedRun& run) {
    if (run.job.trial.isSimulated) {
        runSimulated(run);
        return;
    }
    const KernelPlan& plan = run.job.plan;
    const Capture& launch = run.job.trial.launch;
    std::deque<LaunchMemory> held;
    std::vector<KernelArg::Value> memories;
    for (const Capture::Buffer& buffer : launch.buffers) {
        held.emplace_back(run.device, buffer.before.size(), launch.formOf(memories.size()));
        if (run.job.trial.aroundSources && std::ranges::count(run.job.trial.readOnly, memories.size()) > 0)
            held.back().guardWith(*run.job.trial.aroundSources);
        held.back().write(buffer.before);
        memories.push_back(held.back().value());
    }
    const StagedLaunch staged({run.cache.get(run.device, {plan.name, plan.source, true}, plan.options), launch.kernel},
                              launch, launch.range, memories);
    run.launch([&] { return staged.run(); });
    for (const LaunchMemory& memory : held) {
        run.reply.contents.push_back(memory.read());
        run.reply.damage.push_back(memory.damage());
    }
}

} // namespace umatscope
