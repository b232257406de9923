#pragma once

#include "engine/trace/Launch.h"
#include "engine/trace/Lookup.h"

#include <array>
#include <memory>
#include <variant>

namespace umatscope {

struct ProgramTrial;

/// Whether an upload holds the very pixels that were downloaded before it.
enum class HostChange : std::uint8_t { Unknown, Unchanged, Changed };

/// Who asks. Each purpose has its own counts and reasons, so that helper kernels and sweeps do not blur the chain's.
enum class Purpose : std::uint8_t { Chain, Helper, Background };

/// The texts of an event, which a million events of a record may share. Those that do not apply are empty.
struct EventFacts {
    /// Of the kernel, the step, or what is moved.
    std::string name;
    /// The function of OpenCV that made the call.
    std::string function;
    std::string options;
    /// See Lookup.
    std::string reason;
    std::string error;
    /// Only of a build that failed.
    std::string log;
    /// What only our own builds and launches know.
    std::variant<std::monostate, Lookup, Launch> details;
    /// The place in a watched program's own code. Without debug information, only the function that it lies in.
    std::string file;
    std::uint32_t line = 0;
    std::string caller;
};

/// What few events of a watched program have. docs/record.md describes each under its key in the record.
struct EventNotes {
    std::string code;
    std::string whyOpenClIsUnused;
    double waitStartMs = 0;
    double waitMs = 0;
    std::optional<double> newQueueMs;
    std::uint64_t heldQueues = 0;
    std::uint64_t heldPrograms = 0;
    std::optional<std::uint64_t> heldBuffers;
    std::uint64_t heldBytes = 0;
    /// Of a script's call, where they differ from those of its line's call before. The first is a JSON object.
    std::string values;
    std::vector<std::string> shapes;
    std::shared_ptr<const ProgramTrial> trial;
};

/// Something that took time, in one of our runs or in a watched program.
struct Event {
    enum class Kind : std::uint8_t {
        // These four enclose others: a step that makes an image, a script's call of OpenCV, a look at the samples,
        // and drawing a frame.
        Step,
        Call,
        Analysis,
        Frame,
        /// Getting a program, from a cache or from the compiler.
        Build,
        Upload,
        Launch,
        HostVersion,
        Download,
        /// Asking the driver for a program's binary, which makes PoCL compile once more.
        Binary,
        /// Writing that binary to the disk cache.
        Write,
        /// What was measured after a watched program had ended.
        Trial,
    };

    /// Never null in an event that has been recorded or read.
    std::shared_ptr<const EventFacts> facts;
    /// Mostly null.
    std::shared_ptr<const EventNotes> notes;
    /// By nowMs(), or since a record began.
    double startMs = 0;
    /// The host's time in the call.
    double ms = 0;
    std::uint64_t bytes = 0;
    /// Where its line lies in a record.
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
    /// Negative where the device gave no time.
    float deviceMs = -1;
    /// From `startMs` to the start on the device.
    float deviceDelayMs = 0;
    /// What the driver took beyond the build: to give its binary, or within a first launch.
    float driverMs = 0;
    std::uint32_t process = 1;
    std::uint32_t thread = 1;
    /// These count a watched thread's calls of OpenCV, and a record's builds.
    std::uint32_t call = 0;
    std::uint32_t program = 0;
    std::uint32_t lostCalls = 0;
    /// The first few of a watched launch or transfer, by their numbers in the process. The rest are 0.
    std::array<std::uint32_t, 4> buffers{};
    /// A hash of a launch's global size or of a call's shapes, and how many sides of that size exceed 1.
    std::uint32_t sizes = 0;
    std::uint8_t dimensions = 0;
    Kind kind = Kind::Step;
    Purpose purpose = Purpose::Chain;
    Origin origin = Origin::Memory;
    bool hasLocalSize = false;
    /// An upload of what was downloaded before.
    bool isReturn = false;
    /// An upload from the memory that any buffer was lately downloaded to.
    bool isFromDownload = false;
    HostChange hostChange = HostChange::Unknown;
    bool overwritesItsSource = false;
    bool takesUMat = false;
    bool isUnfinished = false;

    static Event of(Kind kind, std::string_view name, double startMs, double ms = 0);
    static Event of(Lookup lookup, double startMs);
    static Event of(Launch launch, double startMs);

    /// Only for the run that has made the event, and only until its trace is handed on.
    EventFacts& amendFacts() { return *std::const_pointer_cast<EventFacts>(facts); }

    const Lookup* lookup() const { return std::get_if<Lookup>(&facts->details); }
    const Launch* launch() const { return std::get_if<Launch>(&facts->details); }
    bool enclosesOthers() const { return kind <= Kind::Frame; }
    bool isTransfer() const { return kind == Kind::Upload || kind == Kind::Download; }
    bool hasFailed() const { return !facts->error.empty(); }
    /// How long a driver compiled in a build or inside a launch.
    double compileMs() const { return kind == Kind::Launch ? driverMs : origin == Origin::Compiled ? ms : 0; }
    /// Whether it is a compile, a disk hit or a part of storing, which are worth keeping wherever they happen.
    bool isCostly() const { return driverMs > 0 || origin != Origin::Memory || kind >= Kind::Binary; }
    double hostEndMs() const { return startMs + ms + (kind == Kind::Build ? driverMs : 0); }
    /// When `driverMs` began: after a build, and before a launch's kernel.
    double driverStartMs() const {
        return startMs + (kind == Kind::Build ? ms : std::max(0.F, deviceDelayMs - driverMs));
    }
    double endMs() const { return std::max(hostEndMs(), startMs + deviceDelayMs + deviceMs); }
};

std::string_view name(Event::Kind kind);

} // namespace umatscope
