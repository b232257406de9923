#include "engine/watch/trials/TrialRun.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/watch/ProgramsPython.h"
#include "engine/watch/SourcePrivacy.h"
#include "engine/watch/profile/Frames.h"
#include "engine/watch/record/RecordLine.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

namespace umatscope {
namespace {

/// A gain on less than this could not be told from noise.
constexpr double leastTriedShare = 0.05;
constexpr double leastTriedMs = 0.2;

Json placeOfTrial(const Line& line) {
    return {{"file", line.file}, {"line", line.number}, {"function", line.function}};
}

/// The kept calls in each thread's order, each with its line and with its frame if that is a steady one.
Json keptCalls(const WatchFolder& folder, const Profile& profile, const Frames& frames) {
    std::set<std::array<std::uint32_t, 3>> kept;
    for (const auto& entry : std::filesystem::directory_iterator(folder.kept())) {
        const std::vector<std::string> parts = split(entry.path().filename().string(), '-');
        const auto number = [&](std::size_t part) {
            return static_cast<std::uint32_t>(numberIn(parts[part]).value_or(0));
        };
        if (parts.size() == 3)
            kept.insert({number(0), number(1), number(2)});
    }
    const auto threads = profile.threads();
    Json calls = Json::array();
    for (std::uint64_t index = 0; index < profile.calls().size() && !kept.empty(); ++index) {
        const Call& call = profile.calls()[index];
        const auto [process, thread] = threads[call.thread];
        if (kept.erase({process, thread, call.number}) == 0)
            continue;
        const std::size_t frame = frames.hasLoop ? frames.frameOf(index, profile).value_or(0) : 0;
        calls.push_back({{"process", process},
                         {"thread", thread},
                         {"call", call.number},
                         {"line", call.line},
                         {"ms", call.steadyMs()},
                         {"frame", frame > 0 ? Json(frame + 1) : Json()}});
    }
    return calls;
}

double triableMs(const Json& calls, const Profile& profile, const Frames& frames) {
    std::set<std::uint32_t> lines;
    double ms = 0;
    for (const Json& call : calls) {
        if (!call["frame"].is_null() && lines.insert(call["line"].get<std::uint32_t>()).second)
            ms += frames.costOf(profile.lines()[call["line"]]).ms;
    }
    return ms;
}

Json linesWithCosts(const Profile& profile, const Frames& frames) {
    Json lines = Json::array();
    for (const Line& line : profile.lines())
        lines.push_back({{"place", placeOfTrial(line)},
                         {"frame_ms", frames.costOf(line).ms},
                         {"mixes_kinds", line.mixesKinds},
                         {"frame_calls", frames.costOf(line).calls},
                         {"gap_ms", frames.costOf(line).gapMs}});
    return lines;
}

} // namespace

TrialRun::TrialRun(const WatchFolder& folder, const Profile& profile, bool comparesWithMat, const Path& package,
                   std::uint64_t blockedSignals)
    : m_folder(folder) {
    const Frames frames(profile);
    if (!profile.hasScriptCalls() || (!frames.hasLoop && !comparesWithMat))
        return;
    const auto [process, thread] = profile.threads().at(frames.thread);
    m_end = placeOfTrial(profile.lines()[profile.calls()[frames.all.front().firstCall].line]);
    m_end.update({{"process", process},
                  {"thread", thread},
                  {"outcome", "done"},
                  {"lines", Json::array()},
                  {"against_mat", comparesWithMat}});
    const Json calls = keptCalls(folder, profile, frames);
    const bool triesEdits =
        triableMs(calls, profile, frames) >= std::max(leastTriedMs, leastTriedShare * frames.steadyMs());
    if (!triesEdits)
        m_end["problem"] = "too little of a frame is spent in calls that could be kept and repeated";
    if (calls.empty() || !(triesEdits || comparesWithMat))
        return;
    m_end["outcome"] = "failed";
    try {
        saveAtomically(folder.kept() / "order", jsonText({{"calls", calls},
                                                          {"lines", linesWithCosts(profile, frames)},
                                                          {"frame_ms", frames.steadyMs()},
                                                          {"tries_edits", triesEdits},
                                                          {"against_mat", comparesWithMat},
                                                          {"package", package.string()}}));
        m_spawn = spawnOfProgramsPython(folder, folder.kept(),
                                        triesEdits ? process : calls[0]["process"].get<std::uint32_t>(), "trials.py");
        m_spawn.blockedSignals = blockedSignals;
        start();
    } catch (const Error& error) {
        m_end["problem"] = error.what();
    }
}

void TrialRun::start() {
    try {
        m_process.emplace(m_spawn);
    } catch (const Error& error) {
        m_end["problem"] = error.what();
    }
}

bool TrialRun::isRunning() {
    if (m_process && m_started.ms() > longestMs)
        stop(TrialsEnd::Outcome::OutOfTime);
    if (const std::optional<Ending> ending = m_process ? m_process->poll() : std::nullopt) {
        m_end["problem"] = ending->cause.empty()
                               ? fmt::format("their process ended with status {}", ending->status)
                               : fmt::format("their process was ended by {} ({})", ending->cause, ending->causeName);
        m_process.reset();
        std::error_code none;
        const std::ptrdiff_t crashes =
            std::distance(std::filesystem::directory_iterator(m_folder.kept() / "attempts", none), {});
        if (std::exchange(m_crashes, crashes) < crashes)
            start();
    }
    return m_process.has_value();
}

void TrialRun::stop(TrialsEnd::Outcome outcome) {
    if (!m_process)
        return;
    m_process->kill();
    m_process.reset();
    m_end["outcome"] = outcome == TrialsEnd::Outcome::Stopped ? "stopped" : "out-of-time";
}

std::string TrialRun::recordLines(double atMs) const {
    if (m_end.is_null())
        return {};
    std::string lines;
    const auto append = [&](Json line) {
        for (const char* key : {"process", "thread", "file", "line", "function"})
            line.emplace(key, m_end[key]);
        line.update({{"start_ms", atMs}, {"ms", 0}});
        lines += fmt::format("{{\"format\":{},\"event\":\"trial\",{}\n", recordFormat, jsonText(line).substr(1));
    };
    Json end = m_end;
    for (const std::string& text : split(readFile(m_folder.kept() / "results").value_or(""), '\n')) {
        Json line = Json::parse(text, nullptr, false);
        // A process that is killed can leave half a line.
        if (!line.is_object())
            break;
        if (line.contains("outcome")) {
            end.erase("problem");
            end.update(line);
            continue;
        }
        if (line.contains("edits")) {
            for (Json& edit : line["edits"])
                edit["text"] = trimmed(withoutPrivateText(edit["text"].get<std::string>(), SourceSyntax::Python));
        }
        append(line);
    }
    append(end);
    return lines;
}

} // namespace umatscope
