#include "engine/watch/record/RecordLine.h"

#include "engine/base/Json.h"
#include "engine/base/Overloaded.h"
#include "engine/base/Text.h"
#include "engine/ocl/Status.h"
#include "engine/watch/InPlace.h"
#include "engine/watch/record/ArgumentJson.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace umatscope {
namespace {

class LineWriter {
public:
    explicit LineWriter(std::string& record) : m_record(record) {}

    void json(std::string_view key, std::string_view value) {
        m_record.append(",\"").append(key).append("\":").append(value);
    }
    void word(std::string_view key, std::string_view value) { json(key, '"' + std::string(value) + '"'); }
    void count(std::string_view key, std::uint64_t value) { json(key, fmt::format_int(value).c_str()); }
    /// To a tenth of a microsecond.
    void time(std::string_view key, double ms) { json(key, fmt::to_string(std::round(ms * 1e4) / 1e4)); }
    void size(std::string_view key, const NdRange::Sizes& size, std::uint64_t dimensions) {
        json(key, fmt::format("[{}]", fmt::join(size.begin(), size.begin() + std::min(dimensions, size.size()), ",")));
    }

private:
    std::string& m_record;
};

void writeProgram(LineWriter& line, const WatchedCall& call, const std::string& kernel, const std::string& reason) {
    line.json("kernel", jsonText(textOrNull(kernel)));
    line.word("origin", name(call.origin));
    line.json("reason", jsonText(textOrNull(reason)));
    line.count("program", call.program->number);
    line.json("options", call.program->optionsJson);
}

void writeBuild(LineWriter& line, const WatchedCall& call) {
    const WatchedProgram& program = *call.program;
    writeProgram(line, call, program.firstKernel, program.firstKernel.empty() ? call.reason : program.reason);
    line.time("binary_ms", program.binaryMs);
    line.count("held_programs", call.built.heldPrograms);
    line.json("device", jsonText(textOrNull(program.device)));
    line.json("log", jsonText(call.built.log));
    line.json("source", jsonText(textOrNull(program.source)));
}

void writeLaunch(LineWriter& line, const WatchedCall& call, const LaunchBegun& launch) {
    writeProgram(line, call, launch.kernel, call.reason);
    const NdRange& range = launch.range;
    line.size("global", range.global, range.dimensions);
    if (!range.hasLocal())
        line.json("local", "null");
    else
        line.size("local", range.local, range.dimensions);
    if (range.offset != NdRange::Sizes{})
        line.size("offset", range.offset, range.dimensions);
    const auto [declared, isNew] = call.program->declarations.try_emplace(launch.kernel);
    if (isNew || (!declared->second.empty() && declared->second.size() != launch.arguments.size()))
        declared->second = declarationsOf(launch, call.program->source, call.program->options);
    line.json("arguments", argumentsJson(launch.arguments, declared->second));
    if (overwritesItsSource(launch))
        line.json("in_place", "true");
    line.json("hid_compile", call.driverCompileMs > 0 ? "true" : "false");
    if (call.driverCompileMs > 0)
        line.time("driver_compile_ms", call.driverCompileMs);
}

void writeTransfer(LineWriter& line, const TransferBegun& transfer) {
    constexpr std::array ways{"copy", "map", "creation"};
    line.word("how", ways.at(static_cast<std::size_t>(transfer.way)));
    line.count("buffer", transfer.buffer);
    line.count("bytes", transfer.bytes);
    if (transfer.isReturn)
        line.json("returns", "true");
    if (transfer.isFromDownload)
        line.json("from_download", "true");
    if (transfer.hostChange != HostChange::Unknown)
        line.json("changed", transfer.hostChange == HostChange::Changed ? "true" : "false");
}

void writeScriptCall(LineWriter& line, const WatchedCall& call, const ScriptCallBegun& script) {
    line.json("shapes", jsonText(split(script.shapes, ';')));
    if (!call.whyOpenClIsUnused.empty())
        line.json("no_opencl", jsonText(call.whyOpenClIsUnused));
    if (script.values.starts_with('{') && script.values.find('\n') == std::string::npos && Json::accept(script.values))
        line.json("values", script.values);
}

void writeNotes(LineWriter& line, const WatchedCall& call, double originMs) {
    if (!call.code.empty())
        line.json("code", jsonText(call.code));
    if (call.waiting && call.waiting->ms > 0) {
        line.time("wait_start_ms", call.waiting->startMs - originMs);
        line.time("wait_ms", call.waiting->ms);
    }
    if (call.queue) {
        line.time("new_queue_ms", call.queue->ms);
        line.count("held_queues", call.queue->held);
    }
    if (call.heldBuffersAndBytes) {
        line.count("held_buffers", call.heldBuffersAndBytes->first);
        line.count("held_bytes", call.heldBuffersAndBytes->second);
    }
}

std::string_view eventOf(const WatchedCall& call) {
    if (const auto* transfer = std::get_if<TransferBegun>(&call.begun))
        return transfer->isUpload ? "upload" : "download";
    return std::holds_alternative<BuildBegun>(call.begun)    ? "build"
           : std::holds_alternative<LaunchBegun>(call.begun) ? "launch"
                                                             : "call";
}

} // namespace

void appendRecordLine(std::string& record, const WatchedCall& call, double originMs) {
    const CallReturned returned = call.returned.value_or(CallReturned{});
    const CommandCompleted completed = call.completed.value_or(CommandCompleted{});
    const double startMs = call.start.startMs - originMs - call.built.creationMs;
    record.append("{\"format\":").append(fmt::format_int(recordFormat).c_str());
    LineWriter line(record);
    line.word("event", eventOf(call));
    line.count("process", call.process);
    line.count("thread", call.start.thread);
    line.time("start_ms", startMs);
    line.time("ms", returned.ms + call.built.creationMs);
    record += call.place->json;
    if (call.start.call != 0)
        line.count("call", call.start.call);
    if (completed.endNs != 0 && completed.endNs >= completed.startNs) {
        const std::uint64_t delayNs = completed.startNs - std::min(completed.startNs, completed.queuedNs);
        line.time("device_start_ms", startMs + static_cast<double>(delayNs) / 1e6);
        if (!call.waitedForCompile)
            line.time("device_ms", static_cast<double>(completed.endNs - completed.startNs) / 1e6);
    }
    if (returned.status != 0 || completed.status != 0)
        line.word("error", statusName(returned.status != 0 ? returned.status : completed.status));
    if (!call.hasFinished() && !call.wasAwaited)
        line.json("unfinished", "true");
    if (call.lostCalls > 0)
        line.count("lost_calls", call.lostCalls);
    writeNotes(line, call, originMs);
    std::visit(Overloaded{[&](const ScriptCallBegun& script) { writeScriptCall(line, call, script); },
                          [&](const BuildBegun&) { writeBuild(line, call); },
                          [&](const LaunchBegun& launch) { writeLaunch(line, call, launch); },
                          [&](const TransferBegun& transfer) { writeTransfer(line, transfer); }},
               call.begun);
    record += "}\n";
}

} // namespace umatscope
