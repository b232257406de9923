#pragma once

#include "engine/capture/Capture.h"
#include "engine/watch/Messages.h"
#include "engine/watch/layer/Driver.h"

namespace umatscope {

/// A launch's arguments as a Capture has them, with the memory objects among them.
struct LaunchDescription {
    /// It has no source and no content of buffers yet.
    Capture capture;
    std::vector<cl_mem> buffers;
    std::vector<std::uint64_t> sizes;
    /// Why it could not be replayed.
    std::string refusal;

    LaunchDescription() = default;
    explicit LaunchDescription(const LaunchBegun& launch);

private:
    void add(const PassedArgument& argument);
    std::size_t indexOf(const PassedArgument& argument);
};

} // namespace umatscope
