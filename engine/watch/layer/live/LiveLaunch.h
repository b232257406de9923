#pragma once

#include "engine/watch/layer/LaunchDescription.h"
#include "engine/watch/layer/live/Noting.h"

namespace umatscope {

/// Gives one launch the values that the orders set, and tells the window of it. The program's kernel has its own
/// values again afterwards.
class LiveLaunch {
public:
    /// The program's kernel, and the one that replaces it or null.
    struct Kernels {
        cl_kernel own;
        cl_kernel replacement;
    };

    /// `launch` comes to hold the new values. `start` is null for a launch that nobody reports.
    LiveLaunch(cl_command_queue queue, cl_program program, Kernels kernels, LaunchBegun& launch, const CallStart* start,
               std::span<const cl_event> waitList);
    LiveLaunch(const LiveLaunch&) = delete;
    LiveLaunch& operator=(const LiveLaunch&) = delete;
    ~LiveLaunch();

    /// Call it once the launch has been queued. `launched` is its event, if the program has asked for that.
    void note(const cl_event* launched);

private:
    void apply(const Setting& setting, const std::vector<Declaration>& declarations, LaunchBegun& launch);
    void copyBuffers(bool isOutput, std::span<const cl_event> waitList);

    cl_command_queue m_queue;
    Kernels m_kernels;
    /// By the arguments' indices.
    std::map<cl_uint, std::string> m_ownValues;
    std::unique_ptr<Noting> m_noting;
    std::optional<LaunchDescription> m_description;
};

} // namespace umatscope
