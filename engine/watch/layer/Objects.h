#pragma once

#include "engine/watch/Messages.h"
#include "engine/watch/layer/Driver.h"

#include <map>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace umatscope {

struct KnownProgram {
    bool isFromBinary = false;
    double creationMs = 0;
    std::string options;
};

struct KnownKernel {
    cl_program program = nullptr;
    std::string name;
    std::vector<PassedArgument> arguments;
};

struct KnownMemory {
    std::uint64_t number = 0;
    std::uint64_t bytes = 0;
    bool isImage = false;
    const void* lastDownloadedTo = nullptr;
    /// The upload that the end of each will be.
    std::multimap<const void*, TransferBegun> writtenMappings;
};

/// What OpenCL does not tell of its objects later on. An entry stays until the driver uses its handle again.
struct Objects {
    std::unordered_map<cl_program, KnownProgram> programs;
    std::unordered_map<cl_kernel, KnownKernel> kernels;
    std::unordered_map<cl_mem, KnownMemory> memory;
    std::unordered_set<cl_sampler> samplers;
    /// Those that have profiling only for our sake.
    std::unordered_set<cl_command_queue> secretlyProfiled;
    std::uint64_t memoryCount = 0;
    /// Only while a capture is asked for.
    std::unordered_map<std::string, std::uint64_t> launchCounts;
};

/// Has the objects to itself while it lives. The driver must not be called meanwhile, since it may call back.
class LockedObjects {
public:
    Objects* operator->() const {
        // Never destroyed, since programs call OpenCL from their static destructors.
        static auto* const objects = new Objects;
        return objects;
    }
    static std::mutex& mutex() {
        static std::mutex only;
        return only;
    }

private:
    std::lock_guard<std::mutex> m_lock{mutex()};
};

} // namespace umatscope
