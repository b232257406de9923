#pragma once

#include "engine/watch/PlaceFinder.h"
#include "engine/watch/WatchedProgram.h"

#include <optional>
#include <variant>

namespace umatscope {

/// The record's version. docs/record.md describes it.
inline constexpr int recordFormat = 1;

/// All that is known of one call of a watched process.
struct WatchedCall {
    int process = 0;
    CallStart start;
    std::variant<BuildBegun, LaunchBegun, TransferBegun, ScriptCallBegun> begun;
    CallPlace* place = nullptr;
    /// Only with the first call from its place.
    std::string code;
    std::optional<CallReturned> returned;
    std::optional<CommandCompleted> completed;
    bool wasAwaited = false;
    /// The thread has waited for its queue, in which this was the last command.
    std::optional<ThreadWaiting> waiting;
    /// It is the thread's first call since it made a queue.
    std::optional<QueueMade> queue;
    /// What its place holds, where that is much and this call has added to it.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> heldBuffersAndBytes;

    std::string whyOpenClIsUnused;
    /// Only of builds and launches.
    std::shared_ptr<WatchedProgram> program;
    BuildEnded built;
    Origin origin = Origin::Memory;
    std::string reason;
    /// A launch in which the driver has cause to compile, and how long it did.
    bool isFirstOfItsSize = false;
    double driverCompileMs = 0;
    /// The device's time holds a wait for a compile, and says nothing of the kernel.
    bool waitedForCompile = false;
    /// How many calls near it are missing from the record.
    std::uint64_t lostCalls = 0;

    bool hasFinished() const { return returned && (!returned->isQueued || completed); }
};

/// Appends its line of the record, with times counted from `originMs`.
void appendRecordLine(std::string& record, const WatchedCall& call, double originMs);

} // namespace umatscope
