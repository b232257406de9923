#pragma once

#include "engine/watch/Detours.h"

#include <optional>
#include <set>
#include <tuple>
#include <unordered_set>

namespace umatscope {

/// The totals of a record. Its size follows the programs and kernels, and not the launches.
class Summary {
public:
    struct Row {
        std::string_view function;
        /// Empty for transfers, and for programs that were never launched.
        std::string_view kernel;
        bool isTransfers = false;
        /// Launches. For transfers, the function's calls that made any.
        std::uint64_t calls = 0;
        std::uint64_t compiles = 0;
        std::uint64_t diskHits = 0;
        /// Builds, their binaries, and what the driver compiled within first launches.
        double compileMs = 0;
        double deviceMs = 0;
        std::uint64_t bytes = 0;
    };

    struct Program {
        Event build;
        std::optional<Event> firstLaunch;
        /// The options with which the same function last launched that kernel before.
        std::optional<std::string_view> earlierOptions;
        /// That launch was another step of the very same call, as an erosion is of an opening.
        bool followsInOneCall = false;
        std::uint64_t launches = 0;
        std::set<std::string_view> kernels;
        double driverCompileMs = 0;

        double ms() const { return build.ms + build.driverMs + driverCompileMs; }
        /// The event that knows its function, kernel and reason best.
        const Event& named() const { return firstLaunch ? *firstLaunch : build; }
    };

    struct Tally {
        std::uint64_t count = 0;
        double ms = 0;
    };

    void add(const Event& event);
    void finish() { m_detours.finish(); }

    /// The costliest first.
    std::vector<Row> rows() const;
    /// The names of those that were launched, sorted.
    std::vector<std::string> kernels() const;
    /// In the order of their builds.
    const std::vector<Program>& programs() const { return m_programs; }
    /// Null for a transfer, or where the build is not in the record.
    const Program* programOf(const Event& event) const;
    const Detours& detours() const { return m_detours; }

    std::uint64_t events() const { return m_events; }
    std::uint64_t launches(Origin origin) const { return m_launches.at(static_cast<std::size_t>(origin)); }
    std::uint64_t lostCalls() const { return m_lostCalls; }
    double startMs() const { return m_startMs; }
    double endMs() const { return m_endMs; }
    /// For how long anything was being built or compiled. What overlaps counts once.
    double compilingMs() const;
    /// The launches in which the driver compiled.
    const Tally& driverCompiles() const { return m_driverCompiles; }
    /// By kernel, those of them that had run before, and gave no local size.
    const std::map<std::string_view, Tally>& sizeCompiles() const { return m_sizeCompiles; }
    /// By kernel and error.
    const std::map<std::pair<std::string_view, std::string_view>, std::uint64_t>& failedLaunches() const {
        return m_failedLaunches;
    }
    /// By process, its first build or launch that was not seen to finish.
    const std::map<std::uint32_t, Event>& unfinished() const { return m_unfinished; }

private:
    using RowKey = std::tuple<std::string_view, std::string_view, bool>;

    void addLaunch(const Event& launch);
    void addTransfer(const Event& transfer);

    /// They hold the texts that the rows and keys refer to.
    std::unordered_set<std::shared_ptr<const EventFacts>> m_facts;
    Detours m_detours;
    std::map<RowKey, Row> m_rows;
    std::vector<Program> m_programs;
    /// By process, number and options, so that a record without numbers works too.
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::string_view>, std::size_t> m_programIndex;
    /// By process, function and kernel: the latest launch.
    std::map<std::tuple<std::uint32_t, std::string_view, std::string_view>, Event> m_latest;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> m_latestTransferCall;
    std::uint64_t m_events = 0;
    std::array<std::uint64_t, 3> m_launches{};
    std::uint64_t m_lostCalls = 0;
    double m_startMs = 0;
    double m_endMs = 0;
    /// Starts and ends.
    std::multimap<double, double> m_compiling;
    Tally m_driverCompiles;
    std::map<std::string_view, Tally> m_sizeCompiles;
    std::map<std::pair<std::string_view, std::string_view>, std::uint64_t> m_failedLaunches;
    std::map<std::uint32_t, Event> m_unfinished;
};

} // namespace umatscope
