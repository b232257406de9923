// What the hook in engine/watch/python calls through ctypes. The layer never calls back, since OpenCV lets go of the
// interpreter's lock during its work.

#include "engine/watch/layer/Caller.h"
#include "engine/watch/layer/Pictures.h"
#include "engine/watch/layer/Reporter.h"
#include "engine/watch/snapshot/Snapshot.h"

#include <array>

namespace umatscope {
namespace {

/// A callback can call OpenCV from within a call, as under waitKey. The outer call then ends, and begins anew
/// afterwards, so that no time counts twice.
struct ScriptStack {
    std::array<ScriptPlace, 8> places{};
    std::size_t depth = 0;
    /// Of the call that is open.
    std::uint64_t number = 0;
    double startMs = 0;

    void begin(const char* shapes) {
        if (depth == 0 || depth > places.size())
            return;
        CallStart start = enterScriptCall(places.at(depth - 1));
        startMs = start.startMs = threadMs();
        number = Reporter::instance().begin(start, ScriptCallBegun{shapes});
    }

    void end() {
        add(CallReturned{threadMs() - startMs});
        number = 0;
        leaveScriptCall();
    }

    template <class Message>
    void add(const Message& message) const {
        if (number != 0)
            Reporter::instance().send(number, message);
    }
};

thread_local ScriptStack script;

} // namespace

/// The function and the file must outlive the call.
extern "C" void umatscopeEnter(const char* function, const char* file, int line, const char* shapes) {
    script.end();
    if (script.depth++ < script.places.size())
        script.places.at(script.depth - 1) = {function, file, static_cast<std::uint32_t>(line)};
    script.begin(shapes);
}

extern "C" void umatscopeLeave() {
    script.end();
    script.depth -= script.depth > 0 ? 1 : 0;
    script.begin("");
}

extern "C" void umatscopePause(int pauses) {
    ThreadClock::current().setPaused(pauses != 0);
}

extern "C" void umatscopeNoteUnused(const char* cause) {
    script.add(OpenClUnused{cause});
}

extern "C" void umatscopeNoteRepeat(double ms, std::uint64_t samples, std::uint64_t differing, double largest) {
    script.add(CallRepeated{ms, samples, differing, largest});
}

/// Call it once before each call.
extern "C" int umatscopeWantsPictures(const char* function, const char* file, int line) {
    return beginCallForSnapshot(std::hash<std::string>()(function + (file + std::to_string(line)))) ? 1 : 0;
}

extern "C" void umatscopeKeepPicture(int isOutput, std::uint32_t width, std::uint32_t height, std::uint32_t channels,
                                     const char* depth, const char* samples, std::uint64_t bytes) {
    try {
        if (reservePictureBytes(bytes))
            leavePicture(threadMs(), ".picture",
                         ByteWriter()(CallPicture{.isOutput = isOutput != 0,
                                                  .width = width,
                                                  .height = height,
                                                  .channels = channels,
                                                  .depth = depth,
                                                  .samples = {samples, bytes}})
                             .bytes());
    } catch (const std::bad_alloc&) {
        leavePicture(threadMs(), ".refused", {});
    }
}

} // namespace umatscope
