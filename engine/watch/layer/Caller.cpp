#include "engine/watch/layer/Caller.h"

#include "engine/platform/Guest.h"
#include "engine/watch/layer/Driver.h"
#include "engine/watch/layer/Pictures.h"
#include "engine/watch/layer/StackWalk.h"

namespace umatscope {
namespace {

/// The stack does not show that a function has returned and been called again from the same place, as in a loop or
/// under Python. What the function does shows it.
struct OpenCall {
    const Place* function = nullptr;
    std::uintptr_t site = 0;
    /// Of its first launch or transfer. Later ones can repeat within one call.
    std::uint64_t firstPath = 0;
    bool hasLaunched = false;
    int argumentsOnCpu = 0;

    bool goesOnWith(const Walk& walk, Deed deed, bool takesArgumentToCpu) const {
        if (function == nullptr || site != walk.site || walk.path == firstPath)
            return false;
        // A hidden function, such as an algorithm's method, calls many others.
        if (walk.isEntryHidden || function->function != walk.outermost->function)
            return walk.isEntryHidden;
        // OpenCV returns after a launch, and its CPU versions begin by taking both source and result to the CPU.
        return takesArgumentToCpu ? !hasLaunched : argumentsOnCpu < 2 || (deed != Deed::Launch && deed != Deed::Build);
    }
};

// These have no destructors, since OpenCL is still called after a thread's would have run.
thread_local int threadId = 0;
thread_local std::uint32_t callCount = 0;
thread_local OpenCall openCall;
thread_local ScriptPlace scriptPlace;

CallStart startInScript() {
    return {currentThread(), 0, scriptPlace.function, callCount, scriptPlace.file, scriptPlace.line};
}

} // namespace

int currentThread() {
    if (threadId == 0)
        threadId = currentThreadId();
    return threadId;
}

CallStart enterScriptCall(const ScriptPlace& place) {
    scriptPlace = place;
    openCall = {};
    ++callCount;
    return startInScript();
}

void enterScriptLine(const char* file, std::uint32_t line) {
    if (!isInScriptCall())
        scriptPlace = {nullptr, file, line};
}

void leaveScriptCall() {
    scriptPlace = {};
}

bool isInScriptCall() {
    return scriptPlace.function != nullptr;
}

std::string callingFunction() {
    const Place* outermost = walkStack().outermost;
    return outermost != nullptr ? outermost->function : isInScriptCall() ? scriptPlace.function : "";
}

CallStart identifyCaller(Deed deed) {
    if (isInScriptCall())
        return startInScript();
    if (scriptPlace.file != nullptr) {
        beginCallForSnapshot(reinterpret_cast<std::uintptr_t>(scriptPlace.file) + scriptPlace.line);
        return {.thread = currentThread(), .file = scriptPlace.file, .line = scriptPlace.line};
    }
    const Walk walk = walkStack();
    if (walk.outermost == nullptr) {
        beginCallForSnapshot(numberOf(walk.callers));
        return {.thread = currentThread(), .callers = *walk.callers};
    }

    const bool takesArgumentToCpu = deed == Deed::ImageDownload && walk.calledByOutermost != nullptr &&
                                    walk.calledByOutermost->function.starts_with("cv::_InputArray::getMat");
    if (!openCall.goesOnWith(walk, deed, takesArgumentToCpu)) {
        openCall = {walk.outermost, walk.site};
        ++callCount;
        beginCallForSnapshot(walk.site);
    }
    if (openCall.firstPath == 0 && deed != Deed::Build)
        openCall.firstPath = walk.path;
    openCall.hasLaunched = openCall.hasLaunched || deed == Deed::Launch;
    openCall.argumentsOnCpu += takesArgumentToCpu ? 1 : 0;
    return {currentThread(), 0, walk.outermost->function, callCount, {}, 0, *walk.callers, walk.isEntryHidden};
}

void forgetThread() {
    threadId = 0;
}

} // namespace umatscope
