#pragma once

#include "engine/watch/Messages.h"
#include "engine/watch/layer/Driver.h"
#include "engine/watch/layer/Rounds.h"
#include "engine/watch/live/CallNote.h"
#include "engine/watch/live/Orders.h"

#include <map>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace umatscope {

struct KnownProgram {
    bool isFromBinary = false;
    double creationMs = 0;
    std::string options;
    /// Of a program that is compiled and linked in two steps: a text that builds the same in one.
    std::string joinedSource;
    /// It tells a program from an earlier one with the same handle.
    std::uint64_t serial = 0;
    /// By kernel, once they have been asked for.
    std::map<std::string, std::shared_ptr<const std::vector<Declaration>>> declarations;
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
    /// Mappings for writing. Each counts as an upload when it is unmapped.
    std::multimap<const void*, TransferBegun> writtenMappings;
};

/// Counts the program's own references to one kind of object, since a driver's count includes the driver's.
class References {
public:
    void add(const void* object) {
        if (object != nullptr)
            m_counts[object] = 1;
    }

    void retain(const void* object) {
        if (const auto known = m_counts.find(object); known != m_counts.end())
            ++known->second;
    }

    /// Tells whether it was the last.
    bool release(const void* object) {
        const auto known = m_counts.find(object);
        return known != m_counts.end() && --known->second == 0 && m_counts.erase(object) > 0;
    }

    std::uint64_t held() const { return m_counts.size(); }
    bool holds(const void* object) const { return m_counts.contains(object); }

private:
    std::unordered_map<const void*, int> m_counts;
};

/// A place whose calls the window may want to hear of.
struct NotedPlace {
    /// For the calls with one ordinal: what was last wanted of them, and when the next may be noted.
    struct Turn {
        PictureWish wish;
        double nextMs = 0;
    };

    double latestMs = -std::numeric_limits<double>::infinity();
    std::uint64_t calls = 0;
    /// The frame of its latest call, and that call's ordinal.
    std::uint64_t frame = 0;
    std::uint32_t ordinal = 0;
    std::map<std::uint32_t, Turn> turns;
    MoveEffect effect;
};

struct SpareBuffer {
    cl_context context = nullptr;
    cl_mem memory = nullptr;
    std::size_t bytes = 0;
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
    std::uint64_t programCount = 0;
    References heldMemory;
    References heldQueues;
    References heldPrograms;
    /// By thread, and only while they are asked for.
    std::unordered_map<int, Rounds> snapshotRounds;
    std::unordered_map<int, Rounds> trialRounds;
    /// Only while a capture is asked for.
    std::unordered_map<std::string, std::uint64_t> launchCounts;

    /// Only in a watch that gives orders.
    std::shared_ptr<const Orders> orders;
    std::uint64_t ordersVersion = 0;
    std::unordered_set<std::string> notedMatches;
    std::unordered_map<std::uint64_t, NotedPlace> notedPlaces;
    std::vector<SpareBuffer> spareBuffers;
    double unaskedPaidUntilMs = -std::numeric_limits<double>::infinity();

    void add(cl_program program, KnownProgram known) {
        known.serial = ++programCount;
        programs[program] = std::move(known);
    }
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

template <auto Retain, References Objects::*Held, class Object>
cl_int retain(Object object) {
    (LockedObjects().operator->()->*Held).retain(object);
    return (driver().*Retain)(object);
}

template <auto Release, References Objects::*Held, class Object>
cl_int release(Object object) {
    (LockedObjects().operator->()->*Held).release(object);
    return (driver().*Release)(object);
}

} // namespace umatscope
