#include "engine/watch/ProcessLog.h"

#include "engine/base/Json.h"
#include "engine/base/Stopwatch.h"
#include "engine/trace/Launch.h"

#include <utility>

namespace umatscope {
namespace {

/// How long a build waits for the query of its binary and for its first launch, which belong on its line.
constexpr double buildPatienceMs = 200;
/// Past this many, the calls of a thread no longer wait behind one that does not finish.
constexpr std::size_t mostWaitingCalls = 200'000;

template <class Message>
Message readMessage(ByteReader& reader) {
    Message message;
    Message::fields(message, reader);
    return message;
}

/// OpenCV's kernels take their result as the last buffer with a step and an offset. It is 0 if there is none, or if
/// the kernel also takes it as a source.
std::uint64_t filledBuffer(const std::vector<PassedArgument>& arguments) {
    const auto isInt = [&](std::size_t i) {
        return arguments[i].kind == PassedArgument::Kind::Scalar && arguments[i].bytes.size() == sizeof(int);
    };
    std::uint64_t last = 0;
    for (std::size_t i = 0; i + 2 < arguments.size(); ++i)
        last = arguments[i].buffer != 0 && isInt(i + 1) && isInt(i + 2) ? arguments[i].buffer : last;
    return std::ranges::count(arguments, last, &PassedArgument::buffer) == 1 ? last : 0;
}

bool runsOnPoclsCpu(const WatchedCall& call) {
    return call.program && std::ranges::any_of(std::array{"pthread", "cpu", "basic"}, [&](const char* name) {
               return call.program->device.starts_with(name);
           });
}

bool isSettled(const WatchedCall& call) {
    if (call.waiting && !call.waiting->hasEnded)
        return false;
    if (!call.hasFinished() || !std::holds_alternative<BuildBegun>(call.begun))
        return call.hasFinished();
    const WatchedProgram& program = *call.program;
    return !program.isGivingBinary && (!program.firstKernel.empty() || nowMs() - program.heardMs > buildPatienceMs);
}

} // namespace

void ProcessLog::take(std::string_view message) {
    ByteReader reader(message);
    MessageKind kind{};
    std::uint64_t number = 0;
    reader(kind, number);
    if (kind >= MessageKind::BinaryQuery) {
        takeNews(kind, reader);
        return;
    }
    const bool begins = kind <= MessageKind::Script;
    if (!begins && !m_byNumber.contains(number))
        return;
    WatchedCall& call = begins ? begin(number, reader) : *m_byNumber[number];
    if (kind == MessageKind::Build) {
        beginBuild(call, readMessage<BuildBegun>(reader));
    } else if (kind == MessageKind::Launch) {
        beginLaunch(call, readMessage<LaunchBegun>(reader));
    } else if (kind == MessageKind::Transfer) {
        const auto& transfer = call.begun.emplace<TransferBegun>(readMessage<TransferBegun>(reader));
        noteUse(call, transfer.buffer, transfer.bytes, transfer.isUpload && !transfer.isReturn);
    } else if (kind == MessageKind::Script) {
        call.begun = readMessage<ScriptCallBegun>(reader);
    } else if (kind == MessageKind::Unused) {
        call.whyOpenClIsUnused = readMessage<OpenClUnused>(reader).cause;
    } else if (kind == MessageKind::Returned) {
        call.returned = readMessage<CallReturned>(reader);
        if (std::holds_alternative<BuildBegun>(call.begun) && m_openCompiles.erase(call.start.startMs) > 0)
            m_compiles[call.start.startMs + call.returned->ms] = call.start.startMs;
    } else if (kind == MessageKind::Completed) {
        noteCompleted(call, readMessage<CommandCompleted>(reader));
    } else if (kind == MessageKind::Built && call.program) {
        call.built = readMessage<BuildEnded>(reader);
        call.program->device = call.built.device;
        call.program->heardMs = nowMs();
        call.reason = m_reasons.forBuild(call.program);
        m_programs[call.built.program] = call.program;
    }
}

void ProcessLog::takeNews(MessageKind kind, ByteReader& reader) {
    if (kind == MessageKind::BinaryQuery) {
        noteBinary(readMessage<BinaryQueried>(reader));
    } else if (kind == MessageKind::Waited) {
        noteWaited(readMessage<ThreadWaited>(reader).thread);
    } else if (kind == MessageKind::Waiting) {
        noteWaiting(readMessage<ThreadWaiting>(reader));
    } else if (kind == MessageKind::Swap) {
        m_swaps.push_back(readMessage<KernelSwapped>(reader));
    } else if (kind == MessageKind::QueueMade) {
        const auto made = readMessage<QueueMade>(reader);
        m_newQueues[made.thread] = made;
    } else {
        forgetBuffer(readMessage<MemoryFreed>(reader).buffer);
    }
}

void ProcessLog::forgetBuffer(std::uint64_t buffer) {
    if (const auto held = m_heldBuffers.extract(buffer)) {
        const auto [place, bytes] = held.mapped();
        --place->heldBuffers;
        place->heldBytes -= bytes;
    }
}

void ProcessLog::noteUse(WatchedCall& call, std::uint64_t buffer, std::uint64_t bytes, bool fills) {
    constexpr std::uint64_t manyBuffers = 8;
    CallPlace& place = *call.place;
    if (const auto held = m_heldBuffers.find(buffer);
        fills && held != m_heldBuffers.end() && held->second.first != &place)
        forgetBuffer(buffer);
    if (buffer == 0 || !m_heldBuffers.try_emplace(buffer, &place, bytes).second)
        return;
    place.heldBytes += bytes;
    place.hasHeldMany = ++place.heldBuffers >= manyBuffers || place.hasHeldMany;
    if (place.hasHeldMany)
        call.heldBuffersAndBytes = {place.heldBuffers, place.heldBytes};
}

/// A wait with no command left to wait for is too short to matter.
void ProcessLog::noteWaiting(const ThreadWaiting& waiting) {
    auto& calls = m_threads[waiting.thread];
    for (auto latest = calls.rbegin(); latest != calls.rend() && latest - calls.rbegin() < 100; ++latest) {
        WatchedCall& call = latest->second;
        if (!call.returned || !call.returned->isQueued)
            continue;
        if (!call.waiting || !call.waiting->hasEnded)
            call.waiting = waiting;
        return;
    }
}

WatchedCall& ProcessLog::begin(std::uint64_t number, ByteReader& reader) {
    auto start = readMessage<CallStart>(reader);
    CallPlace& place = m_places.placeOf(start);
    const int thread = start.thread;
    WatchedCall& call = m_threads[thread]
                            .emplace_back(number, WatchedCall{m_process, std::move(start), TransferBegun{}, &place,
                                                              std::exchange(place.code, {})})
                            .second;
    if (const auto made = m_newQueues.extract(thread))
        call.queue = made.mapped();
    m_byNumber[number] = &call;
    return call;
}

void ProcessLog::beginBuild(WatchedCall& call, BuildBegun build) {
    call.origin = build.isFromBinary ? Origin::Disk : Origin::Compiled;
    call.program = std::make_shared<WatchedProgram>(WatchedProgram{++m_builds, call.origin, splitOptions(build.options),
                                                                   jsonText(build.options), std::move(build.source)});
    call.begun = BuildBegun{};
    m_openCompiles.insert(call.start.startMs);
}

void ProcessLog::beginLaunch(WatchedCall& call, LaunchBegun launch) {
    std::shared_ptr<WatchedProgram>& program = m_programs[launch.program];
    if (!program)
        program = std::make_shared<WatchedProgram>();
    call.program = program;
    call.reason = m_reasons.forLaunch(program, call.place->function, launch.kernel);
    for (const std::uint64_t filled = filledBuffer(launch.arguments); const PassedArgument& argument : launch.arguments)
        noteUse(call, argument.buffer, argument.size, argument.buffer == filled);
    if (program->firstKernel.empty()) {
        program->firstKernel = launch.kernel;
        program->reason = call.reason;
        call.origin = program->origin;
    }
    // A driver that chooses the local size goes by the global one.
    const bool driverChooses = !launch.range.hasLocal();
    const auto& size = driverChooses ? launch.range.global : launch.range.local;
    call.isFirstOfItsSize =
        program->launched.insert({launch.kernel, {size[0], size[1], size[2], driverChooses ? 1U : 0U}}).second;
    call.begun = std::move(launch);
}

void ProcessLog::noteCompleted(WatchedCall& call, const CommandCompleted& completed) {
    call.completed = completed;
    const std::uint64_t readyNs =
        std::max(completed.submittedNs, std::exchange(m_queueEndNs[completed.queue], completed.endNs));
    const auto* launch = std::get_if<LaunchBegun>(&call.begun);
    if (launch == nullptr || !call.isFirstOfItsSize || !call.returned || completed.endNs < completed.startNs)
        return;
    // A driver compiles within the enqueue, and PoCL also while the kernel could long have started. On a GPU, such a
    // delay is the turn of another program.
    const double inEnqueueMs = call.returned->ms - static_cast<double>(completed.endNs - completed.startNs) / 1e6;
    const double lateMs = !runsOnPoclsCpu(call) || launch->waitsForEvents || completed.startNs < readyNs
                              ? 0
                              : static_cast<double>(completed.startNs - readyNs) / 1e6;
    if (std::max(inEnqueueMs, lateMs) > hiddenCompileMs)
        call.driverCompileMs = std::max(inEnqueueMs, lateMs);
}

void ProcessLog::noteWaited(int thread) {
    auto& calls = m_threads[thread];
    for (auto call = calls.rbegin(); call != calls.rend() && !call->second.wasAwaited; ++call)
        call->second.wasAwaited = true;
}

void ProcessLog::noteBinary(const BinaryQueried& query) {
    if (query.hasEnded) {
        m_openCompiles.erase(query.startMs);
        m_compiles[query.startMs + query.ms] = query.startMs;
    } else {
        m_openCompiles.insert(query.startMs);
    }
    if (const auto known = m_programs.find(query.program); known != m_programs.end()) {
        known->second->isGivingBinary = !query.hasEnded;
        known->second->binaryMs += query.ms;
        known->second->heardMs = nowMs();
    }
}

/// PoCL ends no kernel while another thread compiles, and its clock counts that wait as the kernel's.
bool ProcessLog::endedWithACompile(const WatchedCall& call) const {
    constexpr double nearMs = 3;
    if (!call.completed || static_cast<double>(call.completed->endNs - call.completed->startNs) < hiddenCompileMs * 1e6)
        return false;
    const auto hostMs = [&](std::uint64_t ns) {
        return call.start.startMs + (static_cast<double>(ns) - static_cast<double>(call.completed->queuedNs)) / 1e6;
    };
    const double endMs = hostMs(call.completed->endNs);
    // It may also end the kernel between two parts of one compile. A device elsewhere runs on beside a compile.
    if (runsOnPoclsCpu(call)) {
        const double middleMs = (hostMs(call.completed->startNs) + endMs) / 2;
        const auto around = m_compiles.lower_bound(middleMs);
        if ((around != m_compiles.end() && around->second < endMs - hiddenCompileMs / 2) ||
            (!m_openCompiles.empty() && *m_openCompiles.begin() < endMs - hiddenCompileMs / 2))
            return true;
    }
    const auto compile = m_compiles.lower_bound(endMs - nearMs);
    return compile != m_compiles.end() && compile->first < endMs + nearMs &&
           endMs - std::max(hostMs(call.completed->startNs), compile->second) > hiddenCompileMs;
}

void ProcessLog::release(bool hasEnded, const std::function<void(const WatchedCall&)>& receive) {
    for (auto& [thread, calls] : m_threads) {
        while (!calls.empty() && (hasEnded || calls.size() > mostWaitingCalls || isSettled(calls.front().second))) {
            calls.front().second.lostCalls = std::exchange(m_lostCalls, 0);
            calls.front().second.waitedForCompile = endedWithACompile(calls.front().second);
            calls.front().second.wasAwaited = calls.front().second.wasAwaited || m_wasStopped;
            receive(calls.front().second);
            m_byNumber.erase(calls.front().first);
            calls.pop_front();
        }
    }
    std::erase_if(m_threads, [](const auto& thread) { return thread.second.empty(); });
}

} // namespace umatscope
