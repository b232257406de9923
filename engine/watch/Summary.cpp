#include "engine/watch/Summary.h"

#include <algorithm>
#include <utility>

namespace umatscope {

void Summary::addTrial(const Event& event) {
    const auto& result = event.notes->trial->result;
    const Line* line = m_profile.lineAt(event.facts->file, event.facts->line, event.facts->function);
    if (const auto* end = std::get_if<TrialsEnd>(&result))
        m_trialsEnd = *end;
    else if (const auto* edit = std::get_if<TriedEdit>(&result); edit != nullptr && line != nullptr)
        m_edits.emplace_back(line, *edit);
    else
        m_profile.addComparison(event);
}

void Summary::add(const Event& event) {
    if (event.kind == Event::Kind::Trial) {
        addTrial(event);
        return;
    }
    m_startMs = m_facts.empty() ? event.startMs : std::min(m_startMs, event.startMs);
    m_endMs = std::max(m_endMs, event.endMs());
    m_events += event.enclosesOthers() ? 0 : 1;
    m_lostCalls += event.lostCalls;
    if (!m_profile.lineOf(event))
        m_facts.insert(event.facts);
    m_profile.add(event, event.kind == Event::Kind::Launch ? addLaunch(event) : 0);
    if (event.isUnfinished && !event.isTransfer() && !event.enclosesOthers())
        m_unfinished.try_emplace(event.process, event);
    if (event.kind == Event::Kind::Build) {
        m_programIndex[{event.process, event.program, event.facts->options}] = m_programs.size();
        m_programs.push_back({event});
        m_compiling.emplace(event.startMs, event.hostEndMs());
    }
}

const Summary::Program* Summary::programOf(const Event& event) const {
    const auto found = m_programIndex.find({event.process, event.program, event.facts->options});
    return found == m_programIndex.end() || event.isTransfer() ? nullptr : &m_programs[found->second];
}

double Summary::addLaunch(const Event& launch) {
    ++m_launches.at(static_cast<std::size_t>(launch.origin));
    if (launch.hasFailed())
        ++m_failedLaunches.try_emplace({launch.facts->name, launch.facts->error}, 0, launch).first->second.first;

    const auto [latest, isFirst] = m_latest.try_emplace({launch.process, launch.facts->function, launch.facts->name});
    const Event earlier = std::exchange(latest->second, launch);
    if (launch.driverMs > 0) {
        m_compiling.emplace(launch.driverStartMs(), launch.driverStartMs() + launch.driverMs);
        m_driverCompiles = {m_driverCompiles.count + 1, m_driverCompiles.ms + launch.driverMs};
    }
    const auto found = m_programIndex.find({launch.process, launch.program, launch.facts->options});
    if (found == m_programIndex.end() || m_programs[found->second].launches++ > 0)
        return 0;
    Program& program = m_programs[found->second];
    program.firstLaunch = launch;
    program.earlierOptions = isFirst ? std::nullopt : std::optional<std::string_view>(earlier.facts->options);
    program.driverCompileMs = launch.driverMs;
    return program.build.ms + program.build.driverMs;
}

std::vector<std::string> Summary::kernels() const {
    std::set<std::string> names;
    for (const auto& [key, launch] : m_latest)
        names.insert(launch.facts->name);
    return {names.begin(), names.end()};
}

double Summary::compilingMs() const {
    double ms = 0;
    double coveredMs = 0;
    for (const auto& [startMs, endMs] : m_compiling) {
        ms += std::max(0.0, endMs - std::max(startMs, coveredMs));
        coveredMs = std::max(coveredMs, endMs);
    }
    return ms;
}

} // namespace umatscope
