// What the hook in engine/watch/python calls through ctypes. The layer never calls back, since OpenCV lets go of the
// interpreter's lock during its work.

#include "engine/platform/Guest.h"
#include "engine/watch/layer/Caller.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/Pictures.h"
#include "engine/watch/layer/Reporter.h"
#include "engine/watch/snapshot/Snapshot.h"

#include <array>
#include <charconv>
#include <cstring>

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
    /// Among the thread's calls, as the record counts them.
    std::uint32_t call = 0;

    void begin(const ScriptCallBegun& message) {
        if (depth == 0 || depth > places.size())
            return;
        CallStart start = enterScriptCall(places.at(depth - 1));
        startMs = start.startMs = threadMs();
        call = start.call;
        number = Reporter::instance().begin(start, message);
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

/// The first frame compiles, and the first few of a video are often unlike the rest.
bool beginCallForTrials(std::uint64_t place) {
    constexpr std::size_t mostThreads = 256;
    static const std::optional<std::string> wish = environmentText(trialsVariable);
    static const bool wantsMany = wish == trialsAgainstMat;
    if (!wish)
        return false;
    const LockedObjects objects;
    if (objects->trialRounds.size() == mostThreads && !objects->trialRounds.contains(currentThread()))
        return false;
    return objects->trialRounds[currentThread()].begin(place, [](std::uint64_t round) {
        return round == 2 || round == 20 || round == 200 || (wantsMany && round % 100 == 0);
    });
}

} // namespace

/// `place` holds the function, the file and the line, each ended by a zero, and must stay for good. `arguments` holds
/// the shapes and the values of a ScriptCallBegun in that way. The result has 1 added if the snapshot wants the call's
/// pictures, and 2 if the trials want its arguments.
extern "C" int umatscopeEnter(const char* place, const char* arguments) {
    const auto after = [](const char* text) { return text + std::strlen(text) + 1; };
    const auto key = reinterpret_cast<std::uintptr_t>(place);
    const int wishes = (beginCallForSnapshot(key) ? 1 : 0) + (beginCallForTrials(key) ? 2 : 0);
    ScriptPlace where{place, after(place)};
    const std::string_view line = after(where.file);
    std::from_chars(line.begin(), line.end(), where.line);
    script.end();
    if (script.depth++ < script.places.size())
        script.places.at(script.depth - 1) = where;
    script.begin({arguments, after(arguments)});
    return wishes;
}

extern "C" void umatscopeLeave() {
    script.end();
    script.depth -= script.depth > 0 ? 1 : 0;
    script.begin({});
}

/// For a call of OpenCL through another package. A null file ends it.
extern "C" void umatscopeSetLine(const char* file, int line) {
    enterScriptLine(file, static_cast<std::uint32_t>(line));
}

/// The file in which to keep the open call. The name stays valid until the thread asks again.
extern "C" const char* umatscopeKeptFile() {
    thread_local std::string name;
    name = spoolFolder() + std::string(keptFolder) + std::to_string(currentProcessId()) + '-' +
           std::to_string(currentThread()) + '-' + std::to_string(script.call);
    return name.c_str();
}

extern "C" void umatscopePause(int pauses) {
    ThreadClock::current().setPaused(pauses != 0);
}

extern "C" void umatscopeNoteUnused(const char* cause) {
    script.add(OpenClUnused{cause});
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
