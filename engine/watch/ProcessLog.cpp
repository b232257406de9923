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

bool isSettled(const WatchedCall& call) {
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
    if (kind == MessageKind::BinaryQuery) {
        noteBinary(readMessage<BinaryQueried>(reader));
        return;
    }
    if (kind == MessageKind::Waited) {
        noteWaited(readMessage<ThreadWaited>(reader).thread);
        return;
    }
    const bool begins = kind <= MessageKind::Transfer;
    if (!begins && !m_byNumber.contains(number))
        return;
    WatchedCall& call = begins ? begin(number, reader) : *m_byNumber[number];
    if (kind == MessageKind::Build) {
        beginBuild(call, readMessage<BuildBegun>(reader));
    } else if (kind == MessageKind::Launch) {
        beginLaunch(call, readMessage<LaunchBegun>(reader));
    } else if (kind == MessageKind::Transfer) {
        call.begun = readMessage<TransferBegun>(reader);
    } else if (kind == MessageKind::Returned) {
        call.returned = readMessage<CallReturned>(reader);
        if (std::holds_alternative<BuildBegun>(call.begun))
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

WatchedCall& ProcessLog::begin(std::uint64_t number, ByteReader& reader) {
    const auto start = readMessage<CallStart>(reader);
    WatchedCall& call =
        m_threads[start.thread].emplace_back(number, WatchedCall{m_process, start, TransferBegun{}}).second;
    m_byNumber[number] = &call;
    return call;
}

void ProcessLog::beginBuild(WatchedCall& call, BuildBegun build) {
    call.origin = build.isFromBinary ? Origin::Disk : Origin::Compiled;
    call.program = std::make_shared<WatchedProgram>(WatchedProgram{++m_builds, call.origin, splitOptions(build.options),
                                                                   jsonText(build.options), std::move(build.source)});
    call.begun = BuildBegun{};
}

void ProcessLog::beginLaunch(WatchedCall& call, LaunchBegun launch) {
    std::shared_ptr<WatchedProgram>& program = m_programs[launch.program];
    if (!program)
        program = std::make_shared<WatchedProgram>();
    call.program = program;
    call.reason = m_reasons.forLaunch(program, call.start.function, launch.kernel);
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
    // A driver compiles either within the enqueue or while the kernel could long have started.
    const double inEnqueueMs = call.returned->ms - static_cast<double>(completed.endNs - completed.startNs) / 1e6;
    const double lateMs = launch->waitsForEvents || completed.startNs < readyNs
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
    if (const auto known = m_programs.find(query.program); known != m_programs.end()) {
        known->second->isGivingBinary = !query.hasEnded;
        known->second->binaryMs += query.ms;
        m_compiles[query.startMs + query.ms] = query.startMs;
        known->second->heardMs = nowMs();
    }
}

/// PoCL ends no kernel while another thread compiles, and its clock counts that wait as the kernel's.
bool ProcessLog::endedWithACompile(const WatchedCall& call) const {
    constexpr double nearMs = 3;
    if (!call.completed || m_compiles.empty())
        return false;
    const auto hostMs = [&](std::uint64_t ns) {
        return call.start.startMs + (static_cast<double>(ns) - static_cast<double>(call.completed->queuedNs)) / 1e6;
    };
    const double endMs = hostMs(call.completed->endNs);
    const auto compile = m_compiles.lower_bound(endMs - nearMs);
    return compile != m_compiles.end() && compile->first < endMs + nearMs &&
           endMs - std::max(hostMs(call.completed->startNs), compile->second) > hiddenCompileMs;
}

void ProcessLog::release(bool hasEnded, const std::function<void(const WatchedCall&)>& receive) {
    for (auto& [thread, calls] : m_threads) {
        while (!calls.empty() && (hasEnded || calls.size() > mostWaitingCalls || isSettled(calls.front().second))) {
            calls.front().second.lostCalls = std::exchange(m_lostCalls, 0);
            calls.front().second.waitedForCompile = endedWithACompile(calls.front().second);
            receive(calls.front().second);
            m_byNumber.erase(calls.front().first);
            calls.pop_front();
        }
    }
    std::erase_if(m_threads, [](const auto& thread) { return thread.second.empty(); });
}

} // namespace umatscope
