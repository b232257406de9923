#pragma once

#include "engine/watch/Messages.h"
#include "engine/watch/layer/Driver.h"

#include <span>

namespace umatscope {

/// The kernel of a Replacement, for one launch. The program builds, keeps and stores its own as ever, so no cache of
/// its own ever sees the replacement.
class ReplacementKernel {
public:
    /// If there is one, it gets the launch's arguments, and `program` and `launch` come to describe it.
    ReplacementKernel(cl_command_queue queue, cl_program& program, LaunchBegun& launch);
    ReplacementKernel(const ReplacementKernel&) = delete;
    ReplacementKernel& operator=(const ReplacementKernel&) = delete;
    ~ReplacementKernel();

    /// Null if there is none.
    cl_kernel handle() const { return m_kernel; }
    /// False if the original has to run.
    bool launch(cl_command_queue queue, std::span<const cl_event> waitList, cl_event* event) const;

private:
    cl_program m_original;
    cl_kernel m_kernel = nullptr;
    NdRange m_range;
};

} // namespace umatscope
