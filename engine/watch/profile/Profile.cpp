#include "engine/watch/profile/Profile.h"

#include "engine/base/Text.h"
#include "engine/trace/BuildOptions.h"
#include "engine/watch/Messages.h"
#include "engine/watch/trials/Trial.h"

#include <utility>

namespace umatscope {
namespace {

void noteRebuild(Line& line, std::string_view before, std::string_view now) {
    constexpr std::size_t mostChanges = 3;
    for (const OptionChange& change : changesBetween(splitOptions(before), splitOptions(now))) {
        line.changesVectorWidth = line.changesVectorWidth || change.changesVectorWidth;
        if (line.changedSettings.insert(change.setting).second && line.changes.size() < mostChanges)
            line.changes.push_back(change.text);
    }
}

} // namespace

bool isProbingBuild(const Event& event) {
    if (event.kind != Event::Kind::Build)
        return false;
    // OpenCV adds a define for the device's vendor to every build.
    BuildOptions options = splitOptions(event.facts->options);
    std::erase_if(options, [](const std::string& option) { return option.ends_with("_DEVICE"); });
    return options == BuildOptions{"-cl-no-subgroup-ifp"};
}

void Profile::addComparison(const Event& event) {
    const auto* compared = std::get_if<MatComparison>(&event.notes->trial->result);
    const Line* known = lineAt(event.facts->file, event.facts->line, event.facts->function);
    if (compared == nullptr || known == nullptr)
        return;
    Line& line = m_lines[known->index];
    line.onMat.add(line.lastCall, compared->matMs);
    if (compared->differingSamples == 0)
        return;
    line.differences.add(line.lastCall, 0);
    line.largestDifference = std::max(line.largestDifference, compared->largestDifference);
    if (compared->differingSamples > line.differingSamples)
        std::tie(line.samples, line.differingSamples) = std::pair(compared->samples, compared->differingSamples);
}

const Line* Profile::lineAt(std::string_view file, std::uint32_t number, std::string_view function) const {
    const auto known = m_lineByPlace.find({file, number, function, ""});
    return known != m_lineByPlace.end() ? &m_lines[known->second] : nullptr;
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> Profile::threads() const {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> threads(m_threads.size());
    for (const auto& [numbers, thread] : m_threads)
        threads[thread.index] = numbers;
    return threads;
}

std::optional<std::uint32_t> Profile::lineOf(const Event& event) const {
    const auto known = m_lineByFacts.find(event.facts.get());
    return known != m_lineByFacts.end() ? std::optional(known->second) : std::nullopt;
}

std::optional<std::uint64_t> Profile::callAt(std::uint32_t process, std::uint32_t thread, double ms) const {
    // The record rounds its times.
    constexpr double roundingMs = 0.001;
    const auto known = m_threads.find({process, thread});
    for (std::uint64_t index = m_calls.size(); known != m_threads.end() && index-- > 0;) {
        if (m_calls[index].thread == known->second.index && m_calls[index].startMs <= ms + roundingMs)
            return index;
    }
    return std::nullopt;
}

std::uint32_t Profile::takeLine(const Event& event) {
    if (const std::optional<std::uint32_t> known = lineOf(event))
        return *known;
    const EventFacts& facts = *event.facts;
    const std::string_view function = !facts.function.empty()             ? facts.function
                                      : event.kind == Event::Kind::Launch ? facts.name
                                                                          : name(event.kind);
    const auto [place, isNew] =
        m_lineByPlace.try_emplace({facts.file, facts.line, function, facts.caller}, m_lines.size());
    if (isNew)
        m_lines.push_back(
            {facts.file, facts.line, std::string(function), facts.caller, {}, place->second, !facts.function.empty()});
    return m_lineByFacts[&facts] = place->second;
}

Call& Profile::openCallOf(Thread& thread) {
    return thread.open->index < m_calls.size() ? m_calls[thread.open->index] : thread.spare;
}

void Profile::add(const Event& event, double buildMs) {
    Thread& thread =
        m_threads.try_emplace({event.process, event.thread}, Thread{static_cast<std::uint32_t>(m_threads.size())})
            .first->second;
    const std::uint32_t line = takeLine(event);
    if (!thread.open || event.call == 0 || event.call != thread.open->number)
        begin(thread, event, line);
    ++m_events;
    Call& call = openCallOf(thread);
    thread.open->endMs = std::max(thread.open->endMs, event.hostEndMs());
    call.hasFailed = call.hasFailed || (event.hasFailed() && !isProbingBuild(event));
    call.origin = std::max(call.origin, event.origin);
    if (event.notes)
        addNotes(thread, event);
    if (event.sizes != 0 && !std::exchange(thread.open->hasSizes, true))
        addSizes(thread, event);

    if (event.kind == Event::Kind::Call) {
        m_hasScriptCalls = true;
        const bool hasUMat = event.takesUMat || event.facts->function.starts_with("cv2.UMat");
        (hasUMat ? m_lines[line].takesUMat : m_lines[line].takesMat) = true;
    } else if (event.kind == Event::Kind::Build) {
        const double ms = event.hostEndMs() - event.startMs;
        thread.latestBuildingLine = call.line;
        charge({thread.open->index, call.line, ms, Waits::Share::Cause::Compile});
        thread.open->ownPartsMs += ms;
        (event.origin == Origin::Compiled ? m_lines[call.line].compiles : m_lines[call.line].diskHits) +=
            event.hasFailed() ? 0 : 1;
    } else if (!event.hasFailed()) {
        addCommand(thread, event);
        if (event.kind == Event::Kind::Launch)
            addLaunch(thread, event, buildMs);
    }
}

void Profile::begin(Thread& thread, const Event& event, std::uint32_t line) {
    end(thread);
    const double waitedMs = thread.waits.takeUntil(event.startMs);
    thread.spare = {
        .startMs = event.startMs,
        .firstEvent = m_events,
        .line = line,
        .thread = thread.index,
        .number = event.call,
        .gapMs = static_cast<float>(std::max(0.0, event.startMs - thread.endMs.value_or(event.startMs) - waitedMs))};
    if (m_callCount < mostKeptCalls)
        m_calls.push_back(thread.spare);
    Line& totals = m_lines[line];
    totals.firstCall = totals.calls++ == 0 ? m_callCount : totals.firstCall;
    totals.lastCall = m_callCount;
    if (!thread.endMs)
        totals.newThreads.add(m_callCount, 0);
    thread.open = OpenCall{m_callCount++, event.call, event.startMs};
}

void Profile::charge(const Waits::Share& share) {
    using enum Waits::Share::Cause;
    Line& line = m_lines[share.line];
    line.hostMs += share.ms;
    line.compileMs += share.cause == Compile ? share.ms : 0;
    if (share.call < m_calls.size()) {
        Call& call = m_calls[share.call];
        (share.cause == Compile  ? call.compileMs
         : share.cause == Kernel ? call.kernelWaitMs
                                 : call.transferMs) += static_cast<float>(share.ms);
    }
}

void Profile::addCommand(Thread& thread, const Event& event) {
    using enum Waits::Share::Cause;
    OpenCall& open = *thread.open;
    Call& call = openCallOf(thread);
    Line& line = m_lines[call.line];
    const double ownMs =
        event.ms - thread.waits.add(event, open.index, call.line, [this](const Waits::Share& share) { charge(share); });
    const double partMs = event.isTransfer() ? ownMs : std::min<double>(ownMs, event.driverMs);
    charge({open.index, call.line, partMs, event.isTransfer() ? Transfer : Compile});
    open.ownPartsMs += partMs;
    call.deviceMs += std::max(0.F, event.deviceMs);
    line.deviceMs += std::max(0.F, event.deviceMs);
    line.movedBytes += event.bytes;
    (event.kind == Event::Kind::Download ? call.downloadedBytes : call.uploadedBytes) += event.bytes;
    open.downloads += event.kind == Event::Kind::Download ? 1 : 0;
    open.uploadChange = std::max(open.uploadChange, event.hostChange);
    if (event.kind == Event::Kind::Download && event.bytes >= smallestImageBytes) {
        open.imageBytesDown += event.bytes;
        open.mappedBuffer = open.mappedBuffer == 0 && call.launches == 0 ? event.buffers[0] : open.mappedBuffer;
    }
    thread.detours.add(event, ownMs, open.index, call.line, m_lines);
}

void Profile::addLaunch(Thread& thread, const Event& launch, double buildMs) {
    constexpr int mostAlikeInACall = 16;
    OpenCall& open = *thread.open;
    Call& call = openCallOf(thread);
    Line& line = m_lines[call.line];
    ++call.launches;
    ++line.launches;
    open.mapsItsInput = open.mapsItsInput || (open.mappedBuffer != 0 && open.mappedBuffer == launch.buffers[0]);
    if (launch.overwritesItsSource)
        line.inPlace.add(open.index, 0);

    const int turn = std::min(open.launches[launch.facts->name]++, mostAlikeInACall);
    const auto [options, isFirst] = m_options.try_emplace({launch.process, call.line, launch.facts->name, turn});
    const std::string_view before = std::exchange(options->second, launch.facts->options);
    if (buildMs + launch.driverMs <= 0)
        return;
    // The program cannot help it that its kernel was replaced.
    if (isFirst || line.calls == 1 ||
        (buildMs > 0 && options->second.find(replacementOption) != std::string_view::npos)) {
        line.firstBuilds.add(open.index, buildMs + launch.driverMs);
    } else if (buildMs > 0) {
        line.rebuilds.add(open.index, buildMs + launch.driverMs);
        noteRebuild(line, before, launch.facts->options);
        line.changedSources += launch.facts->reason.find("source changed") != std::string::npos ? 1 : 0;
        line.buildingLine = thread.latestBuildingLine;
    } else {
        line.sizeCompiles.add(open.index, launch.driverMs);
        line.resizedKernels.insert(launch.facts->name);
        line.resizesList = line.resizesList || launch.dimensions == 1;
    }
}

void Profile::addSizes(Thread& thread, const Event& event) {
    Line& line = m_lines[openCallOf(thread).line];
    const std::uint32_t before = std::exchange(line.sizes, event.sizes);
    line.changesSize = line.changesSize || (before != 0 && before != event.sizes);
}

void Profile::addNotes(Thread& thread, const Event& event) {
    const EventNotes& notes = *event.notes;
    Line& line = m_lines[openCallOf(thread).line];
    if (line.code.empty())
        line.code = notes.code;
    if (!notes.values.empty()) {
        const auto isUMat = [](const std::string& shape) { return shape.starts_with("UMat"); };
        line.mixesKinds =
            line.mixesKinds || (!line.arguments.values.empty() &&
                                !std::ranges::equal(line.arguments.shapes, notes.shapes, {}, isUMat, isUMat));
        line.arguments = {notes.values, notes.shapes};
    }
    if (!notes.whyOpenClIsUnused.empty()) {
        line.whyOpenClIsUnused = notes.whyOpenClIsUnused;
        thread.open->isWithoutOpenCl = true;
    }
    if (notes.newQueueMs) {
        line.newQueues.add(thread.open->index, *notes.newQueueMs);
        line.heldQueues = notes.heldQueues;
        if (const double ms = event.startMs - openCallOf(thread).startMs;
            m_startedProcesses.insert(event.process).second) {
            charge({thread.open->index, openCallOf(thread).line, ms, Waits::Share::Cause::Compile});
            thread.open->ownPartsMs += ms;
        }
    }
    if (event.kind == Event::Kind::Build)
        line.heldPrograms = notes.heldPrograms;
    if (notes.heldBuffers > line.heldBuffers) {
        std::tie(line.heldBuffers, line.heldBytes) = std::pair(*notes.heldBuffers, notes.heldBytes);
        if (!line.growth || line.growth.call != thread.open->index)
            line.growth.add(thread.open->index, 0);
    }
    if (notes.trial)
        addComparison(event);
}

void Profile::end(Thread& thread) {
    if (!thread.open)
        return;
    const OpenCall& open = *thread.open;
    Call& call = openCallOf(thread);
    Line& line = m_lines[call.line];
    call.workMs = static_cast<float>(
        std::max(0.0, open.endMs - call.startMs - open.ownPartsMs - thread.waits.takeUntil(open.endMs)));
    line.hostMs += call.workMs;
    call.fallsBack = call.launches == 0 && open.imageBytesDown > 0 && !onlyMoves(line);
    if (call.fallsBack) {
        line.fallbacks.add(open.index, call.steadyMs(), call.downloadedBytes + call.uploadedBytes);
        line.fallbackArguments = line.arguments;
        line.isFallbackTimedWhole = line.takesUMat || line.takesMat || call.uploadedBytes > 0;
        line.fallbackBuffers = std::max(line.fallbackBuffers, open.downloads);
        line.fallbackChange = std::max(line.fallbackChange, open.uploadChange);
    }
    if (open.isWithoutOpenCl)
        line.withoutOpenCl.add(open.index, call.steadyMs());
    if (open.mapsItsInput)
        line.inputMappings.add(open.index, call.transferMs, call.downloadedBytes + call.uploadedBytes);

    thread.endMs = open.endMs;
    thread.open.reset();
}

void Profile::finish() {
    m_isFinished = true;
    for (auto& [key, thread] : m_threads)
        end(thread);
}

} // namespace umatscope
