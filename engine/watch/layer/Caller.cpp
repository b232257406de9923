#include "engine/watch/layer/Caller.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace umatscope {
namespace {

/// What the symbols say of one return address.
struct Place {
    bool isInOpenCv = false;
    /// Empty unless it is a function in cv::.
    std::string function;
};

std::mutex placesMutex;

/// Such as "cv::UMat::copyTo", without parameters.
std::string functionName(const char* symbol) {
    const std::unique_ptr<char, void (*)(void*)> demangled(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr),
                                                           std::free);
    const std::string name = demangled ? demangled.get() : symbol;
    const std::size_t call = name.find("operator()");
    return name.substr(0, name.find('(', call == std::string::npos ? 0 : name.find(')', call)));
}

Place lookUp(std::uintptr_t address) {
    Dl_info info{};
    // The call itself lies before the return address, which may already belong to the next function.
    if (dladdr(reinterpret_cast<void*>(address - 1), &info) == 0) // NOLINT(performance-no-int-to-ptr)
        return {};
    const std::string_view symbol = info.dli_sname != nullptr ? info.dli_sname : "";
    if (symbol.starts_with("_ZN2cv") || symbol.starts_with("_ZNK2cv"))
        return {true, functionName(info.dli_sname)};
    return {info.dli_fname != nullptr && std::strstr(info.dli_fname, "libopencv_") != nullptr};
}

const Place& placeOf(std::uintptr_t address) {
    static auto* const places = new std::unordered_map<std::uintptr_t, Place>;
    {
        const std::lock_guard lock(placesMutex);
        if (const auto known = places->find(address); known != places->end())
            return known->second;
    }
    // Not under our lock: dladdr takes the linker's, whose holder may be calling OpenCL.
    Place place = lookUp(address);
    const std::lock_guard lock(placesMutex);
    return places->emplace(address, std::move(place)).first->second;
}

/// The stack from here to the first frame beyond OpenCV. Going further would cost microseconds under Python.
struct Walk {
    /// Room for the frames of this layer, other layers and the loader.
    int framesBeforeOpenCv = 12;
    bool hasMetOpenCv = false;
    const Place* outermost = nullptr;
    const Place* calledByOutermost = nullptr;
    /// Where the outermost function was called from.
    std::uintptr_t site = 0;
    /// A hash of the return addresses within OpenCV.
    std::uint64_t path = 0;

    bool visit(std::uintptr_t address) {
        const Place& place = placeOf(address);
        if (!place.isInOpenCv) {
            site = address;
            return !hasMetOpenCv && --framesBeforeOpenCv > 0;
        }
        hasMetOpenCv = true;
        path = (path ^ address) * 0x100000001b3;
        if (!place.function.empty())
            calledByOutermost = std::exchange(outermost, &place);
        return true;
    }
};

/// The stack does not show that a function has returned and been called again from the same place, as in a loop or
/// under Python. What the function does shows it.
struct OpenCall {
    const Place* function = nullptr;
    std::uintptr_t site = 0;
    std::array<std::uint64_t, 32> paths{};
    std::size_t pathCount = 0;
    bool hasLaunched = false;
    int argumentsOnCpu = 0;

    bool goesOnWith(const Walk& walk, Deed deed, bool takesArgumentToCpu) const {
        if (function == nullptr || function->function != walk.outermost->function || site != walk.site ||
            std::ranges::find(paths, walk.path) != paths.end())
            return false;
        // OpenCV returns after a launch, and its CPU versions begin by taking both source and result to the CPU.
        return takesArgumentToCpu ? !hasLaunched : argumentsOnCpu < 2 || (deed != Deed::Launch && deed != Deed::Build);
    }
};

// These have no destructors, since OpenCL is still called after a thread's would have run.
thread_local int threadId = 0;
thread_local std::uint32_t callCount = 0;
thread_local OpenCall openCall;

} // namespace

CallStart identifyCaller(Deed deed) {
    if (threadId == 0)
        threadId = gettid();
    Walk walk;
    _Unwind_Backtrace(
        [](_Unwind_Context* frame, void* state) {
            return static_cast<Walk*>(state)->visit(_Unwind_GetIP(frame)) ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &walk);
    if (walk.outermost == nullptr)
        return {threadId};

    const bool takesArgumentToCpu = deed == Deed::ImageDownload && walk.calledByOutermost != nullptr &&
                                    walk.calledByOutermost->function.starts_with("cv::_InputArray::getMat");
    if (!openCall.goesOnWith(walk, deed, takesArgumentToCpu)) {
        openCall = {walk.outermost, walk.site};
        ++callCount;
    }
    openCall.paths.at(openCall.pathCount++ % openCall.paths.size()) = walk.path;
    openCall.hasLaunched = openCall.hasLaunched || deed == Deed::Launch;
    openCall.argumentsOnCpu += takesArgumentToCpu ? 1 : 0;
    return {threadId, 0, walk.outermost->function, callCount};
}

void lockCallers() {
    placesMutex.lock();
}

void unlockCallers() {
    placesMutex.unlock();
}

void forgetThread() {
    threadId = 0;
}

} // namespace umatscope
