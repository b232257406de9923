#include "engine/watch/Summary.h"

#include <algorithm>
#include <utility>

namespace umatscope {

void Summary::add(const Event& event) {
    m_startMs = m_events++ == 0 ? event.startMs : std::min(m_startMs, event.startMs);
    m_endMs = std::max(m_endMs, event.endMs());
    m_lostCalls += event.lostCalls;
    m_facts.insert(event.facts);
    m_detours.add(event);
    if (event.isUnfinished && !event.isTransfer())
        m_unfinished.try_emplace(event.process, event);
    if (event.isTransfer()) {
        addTransfer(event);
    } else if (event.kind == Event::Kind::Launch) {
        addLaunch(event);
    } else {
        m_programIndex[{event.process, event.program, event.facts->options}] = m_programs.size();
        m_programs.push_back({event});
        m_compiling.emplace(event.startMs, event.hostEndMs());
    }
}

const Summary::Program* Summary::programOf(const Event& event) const {
    const auto found = m_programIndex.find({event.process, event.program, event.facts->options});
    return found == m_programIndex.end() || event.isTransfer() ? nullptr : &m_programs[found->second];
}

void Summary::addLaunch(const Event& launch) {
    Row& row = m_rows[{launch.facts->function, launch.facts->name, false}];
    ++row.calls;
    row.compileMs += launch.driverMs;
    row.deviceMs += std::max(0.F, launch.deviceMs);
    ++m_launches.at(static_cast<std::size_t>(launch.origin));
    if (launch.hasFailed())
        ++m_failedLaunches[{launch.facts->name, launch.facts->error}];

    const auto [latest, isFirst] = m_latest.try_emplace({launch.process, launch.facts->function, launch.facts->name});
    const Event earlier = std::exchange(latest->second, launch);
    if (launch.driverMs > 0) {
        m_compiling.emplace(launch.driverStartMs(), launch.driverStartMs() + launch.driverMs);
        m_driverCompiles = {m_driverCompiles.count + 1, m_driverCompiles.ms + launch.driverMs};
    }
    const auto found = m_programIndex.find({launch.process, launch.program, launch.facts->options});
    if (found == m_programIndex.end())
        return;
    Program& program = m_programs[found->second];
    if (!program.kernels.insert(launch.facts->name).second && launch.driverMs > 0 && !launch.hasLocalSize) {
        Tally& tally = m_sizeCompiles[launch.facts->name];
        tally = {tally.count + 1, tally.ms + launch.driverMs};
    }
    if (program.launches++ == 0) {
        program.firstLaunch = launch;
        program.earlierOptions = isFirst ? std::nullopt : std::optional<std::string_view>(earlier.facts->options);
        program.followsInOneCall = launch.call != 0 && launch.call == earlier.call && launch.thread == earlier.thread;
        program.driverCompileMs = launch.driverMs;
    }
}

void Summary::addTransfer(const Event& transfer) {
    Row& row = m_rows[{transfer.facts->function, "", true}];
    const std::uint32_t latest =
        std::exchange(m_latestTransferCall[{transfer.process, transfer.thread}], transfer.call);
    row.calls += transfer.call == 0 || transfer.call != latest ? 1 : 0;
    row.deviceMs += std::max(0.F, transfer.deviceMs);
    row.bytes += transfer.hasFailed() ? 0 : transfer.bytes;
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

std::vector<Summary::Row> Summary::rows() const {
    std::map<RowKey, Row> byKey = m_rows;
    for (const Program& program : m_programs) {
        Row& row = byKey[{program.named().facts->function, program.named().facts->name, false}];
        (program.build.origin == Origin::Compiled ? row.compiles : row.diskHits) += program.build.hasFailed() ? 0 : 1;
        row.compileMs += program.build.ms + program.build.driverMs;
    }
    std::vector<Row> rows;
    for (auto& [key, row] : byKey) {
        std::tie(row.function, row.kernel, row.isTransfers) = key;
        rows.push_back(row);
    }
    std::ranges::stable_sort(rows, std::greater(), [](const Row& row) { return row.compileMs + row.deviceMs; });
    return rows;
}

} // namespace umatscope
