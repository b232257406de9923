#pragma once

#include "engine/trace/Launch.h"
#include "engine/trace/Lookup.h"

#include <span>
#include <variant>

namespace umatscope {

/// Who asks. Each purpose has its own counts and reasons, so that helper kernels and sweeps do not blur the chain's.
enum class Purpose : std::uint8_t { Chain, Helper, Background };

/// Something that took time.
struct Event {
    enum class Kind : std::uint8_t {
        // These three enclose others: a step that makes an image, a look at the samples, and drawing a frame.
        Step,
        Analysis,
        Frame,
        Lookup,
        Upload,
        Launch,
        HostVersion,
        Download,
        /// Asking the driver for a program's binary, which makes PoCL compile once more.
        Binary,
        /// Writing that binary to the disk cache.
        Write,
    };

    Kind kind = Kind::Step;
    std::string name;
    /// By nowMs().
    double startMs = 0;
    double ms = 0;
    std::variant<std::monostate, Lookup, Launch> details;
    Purpose purpose = Purpose::Chain;

    const Lookup* lookup() const { return std::get_if<Lookup>(&details); }
    const Launch* launch() const { return std::get_if<Launch>(&details); }

    /// How long a driver compiled in a look-up or inside a launch.
    double compileMs() const;

    /// Whether it is a compile, a disk hit or a part of storing, which are worth keeping wherever they happen.
    bool isCostly() const;
};

std::string_view name(Event::Kind kind);

/// The record of a kernel's three steps: compile, set the arguments, run.
struct KernelRun {
    Lookup lookup;
    Launch launch;
};

/// Each launch with the look-up before it. Launches of one kernel that follow each other count as one. Of the kernels
/// that share a look-up, only the first has its time.
std::vector<KernelRun> kernelsOf(std::span<const Event> events);

/// The events of one run, in the order in which they ended.
struct Trace {
    double startMs = 0;
    double endMs = 0;
    /// The time that was recorded, which leaves out the gaps between appended parts.
    double ms = 0;
    std::vector<Event> events;

    void append(const Trace& later);
};

} // namespace umatscope
