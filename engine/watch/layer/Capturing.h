#pragma once

#include "engine/capture/Capture.h"
#include "engine/watch/Messages.h"
#include "engine/watch/layer/Driver.h"
#include "engine/watch/layer/LaunchDescription.h"

#include <memory>
#include <span>

namespace umatscope {

/// Saves one launch with its buffers. The launch itself goes ahead whatever happens here.
class Capturing {
public:
    /// Null unless this launch is asked for, and no other process has taken it.
    static std::unique_ptr<Capturing> claim(const std::string& kernel);

    /// For the buffers alone, from which a snapshot takes its pictures.
    static std::unique_ptr<Capturing> forSnapshot() { return std::make_unique<Capturing>(); }

    /// Call these two around the launch.
    void before(cl_command_queue queue, cl_program program, const LaunchBegun& launch,
                std::span<const cl_event> waitList);
    void after(cl_int status, const std::string& function);

private:
    void describe(cl_program program, const LaunchBegun& launch);

    bool readAll(std::string Capture::Buffer::*into, std::span<const cl_event> waitList);
    void leave(std::string_view prefix, std::string_view bytes) const;

    /// The places in the list that ask for it. A snapshot has none.
    std::vector<int> m_places;
    cl_command_queue m_queue = nullptr;
    LaunchDescription m_launch;
};

} // namespace umatscope
