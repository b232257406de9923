#include "engine/platform/Guest.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/ReportedCall.h"
#include "engine/watch/layer/StackWalk.h"
#include "engine/watch/layer/live/Courier.h"

namespace umatscope {
namespace {

void lockForFork() {
    lockPlaces();
    LockedObjects::mutex().lock();
}

void unlockAfterFork() {
    LockedObjects::mutex().unlock();
    unlockPlaces();
}

void becomeChild() {
    unlockAfterFork();
    forgetThread();
    Reporter::startAfresh();
    DeviceTimer::startAfresh();
    Courier::startAfresh();
}

/// As soon as the library is loaded, since Python's hook reports calls before OpenCL is, and a child has no spool.
[[gnu::constructor]] void prepareForForks() {
    callAroundFork(lockForFork, unlockAfterFork, becomeChild);
}

cl_int answer(const void* value, std::size_t size, std::size_t room, void* out, std::size_t* outSize) {
    if (out != nullptr && room < size)
        return CL_INVALID_VALUE;
    if (out != nullptr)
        std::memcpy(out, value, size);
    if (outSize != nullptr)
        *outSize = size;
    return CL_SUCCESS;
}

} // namespace

cl_icd_dispatch& driver() {
    static cl_icd_dispatch below{};
    return below;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" cl_int clGetLayerInfo(cl_layer_info name, std::size_t room, void* out, std::size_t* outSize) {
    constexpr cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    constexpr std::string_view title = "UMatScope's watch";
    if (name == CL_LAYER_API_VERSION)
        return answer(&version, sizeof(version), room, out, outSize);
    return name == CL_LAYER_NAME ? answer(title.begin(), title.size() + 1, room, out, outSize) : CL_INVALID_VALUE;
}

extern "C" cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* below, cl_uint* ourEntries,
                              const cl_icd_dispatch** ourTable) {
    static cl_icd_dispatch table{};
    if (below == nullptr || ourEntries == nullptr || ourTable == nullptr)
        return CL_INVALID_VALUE;
    // A process with two loaders would have each hook call the wrong one.
    if (driver().clGetPlatformIDs != nullptr)
        return CL_INVALID_OPERATION;
    *ourEntries = std::min<cl_uint>(entries, sizeof(table) / sizeof(void*));
    std::memcpy(&driver(), below, *ourEntries * sizeof(void*));
    table = driver();
    *ourTable = &table;
    if (spoolFolder().empty())
        return CL_SUCCESS;
    for (const auto hook : {hookQueues, hookPrograms, hookKernels, hookMemory, hookTransfers})
        hook(table);
    Reporter::instance().open();
    if (walkStack().path != 0)
        claimFile(spoolFolder() + std::string(openCvMarkFile));
    return CL_SUCCESS;
}

// Newer loaders skip a layer that lacks these two, and older headers do not declare them.
extern "C" cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* below, cl_uint* ourEntries,
                                            const cl_icd_dispatch** ourTable, const cl_ulong* /*properties*/) {
    return clInitLayer(entries, below, ourEntries, ourTable);
}

/// The loader may unload the drivers next, so the threads that ask them for times and pictures have to stop.
extern "C" cl_int clDeinitLayer() {
    Courier::instance().stopForGood();
    DeviceTimer::instance().stopForGood();
    return CL_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace umatscope
