#pragma once

#include "engine/watch/Messages.h"
#include "engine/watch/layer/ThreadClock.h"

namespace umatscope {

/// What an OpenCL call does, as far as that helps to tell where one call of an OpenCV function ends and the next
/// begins.
enum class Deed : std::uint8_t { Build, Launch, ImageDownload, OtherTransfer };

int currentThread();

/// Where a script calls OpenCV.
struct ScriptPlace {
    const char* function = nullptr;
    const char* file = nullptr;
    std::uint32_t line = 0;
};

/// Until it is left, this thread's OpenCL calls belong to that call.
CallStart enterScriptCall(const ScriptPlace& place);
void leaveScriptCall();

/// Names the line of a script that calls OpenCL without OpenCV, until that is left in the same way.
void enterScriptLine(const char* file, std::uint32_t line);

/// The script's call, or else what the stack says of the outermost cv:: function and its callers.
CallStart identifyCaller(Deed deed);

bool isInScriptCall();
/// The same function as identifyCaller gives, without counting a call.
std::string callingFunction();

/// For the child of a fork.
void forgetThread();

} // namespace umatscope
