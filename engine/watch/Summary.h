#pragma once

#include "engine/watch/profile/Profile.h"
#include "engine/watch/trials/Trial.h"

#include <optional>
#include <set>
#include <tuple>
#include <unordered_set>

namespace umatscope {

/// What a record says of its programs and their launches, beside the Profile of its calls.
class Summary {
public:
    struct Program {
        Event build;
        std::optional<Event> firstLaunch;
        /// The options with which the same function last launched that kernel before.
        std::optional<std::string_view> earlierOptions;
        std::uint64_t launches = 0;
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
    void finish() { m_profile.finish(); }

    /// The names of those that were launched, sorted.
    std::vector<std::string> kernels() const;
    /// In the order of their builds.
    const std::vector<Program>& programs() const { return m_programs; }
    /// Null for a transfer, or where the build is not in the record.
    const Program* programOf(const Event& event) const;
    const Profile& profile() const { return m_profile; }

    /// The edits that the trials recommend, each with the line that gains most, and how the trials have ended.
    const std::deque<std::pair<const Line*, TriedEdit>>& edits() const { return m_edits; }
    const std::optional<TrialsEnd>& trialsEnd() const { return m_trialsEnd; }

    /// Those of OpenCL, without a script's calls.
    std::uint64_t events() const { return m_events; }
    std::uint64_t launches(Origin origin) const { return m_launches.at(static_cast<std::size_t>(origin)); }
    std::uint64_t lostCalls() const { return m_lostCalls; }
    double startMs() const { return m_startMs; }
    double endMs() const { return m_endMs; }
    /// For how long anything was being built or compiled. What overlaps counts once.
    double compilingMs() const;
    /// The launches in which the driver compiled.
    const Tally& driverCompiles() const { return m_driverCompiles; }
    /// By kernel and error: how many, and the first.
    const std::map<std::pair<std::string_view, std::string_view>, std::pair<std::uint64_t, Event>>&
    failedLaunches() const {
        return m_failedLaunches;
    }
    /// By process, its first build or launch that was not seen to finish.
    const std::map<std::uint32_t, Event>& unfinished() const { return m_unfinished; }

private:
    /// Gives what its program took to build, if it is the first from that program.
    double addLaunch(const Event& launch);
    void addTrial(const Event& event);

    /// They hold the texts that the keys refer to.
    std::unordered_set<std::shared_ptr<const EventFacts>> m_facts;
    Profile m_profile;
    std::vector<Program> m_programs;
    /// By process, number and options, so that a record without numbers works too.
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::string_view>, std::size_t> m_programIndex;
    /// By process, function and kernel: the latest launch.
    std::map<std::tuple<std::uint32_t, std::string_view, std::string_view>, Event> m_latest;

    std::uint64_t m_events = 0;
    std::array<std::uint64_t, 3> m_launches{};
    std::uint64_t m_lostCalls = 0;
    double m_startMs = 0;
    double m_endMs = 0;
    /// Starts and ends.
    std::multimap<double, double> m_compiling;
    Tally m_driverCompiles;
    std::map<std::pair<std::string_view, std::string_view>, std::pair<std::uint64_t, Event>> m_failedLaunches;
    std::map<std::uint32_t, Event> m_unfinished;
    std::deque<std::pair<const Line*, TriedEdit>> m_edits;
    std::optional<TrialsEnd> m_trialsEnd;
};

} // namespace umatscope
