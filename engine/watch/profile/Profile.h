#pragma once

#include "engine/watch/profile/Detours.h"
#include "engine/watch/profile/Waits.h"

#include <unordered_map>

namespace umatscope {

/// Joins a record's events into calls, and adds those up by the lines of the watched program.
class Profile {
public:
    /// Later calls count for their lines, but belong to no frame.
    static constexpr std::uint64_t mostKeptCalls = 5'000'000;

    /// For the first launch from a program, `buildMs` is what that program took to build. The facts must outlive this.
    void add(const Event& event, double buildMs);
    /// Until then, each thread's latest call may still go on.
    void finish();
    bool isFinished() const { return m_isFinished; }
    /// Adds the comparison that an event holds to the line of its place.
    void addComparison(const Event& event);

    /// In the order of their first calls.
    const std::deque<Line>& lines() const { return m_lines; }
    /// In each thread's order.
    const std::deque<Call>& calls() const { return m_calls; }
    std::uint64_t callCount() const { return m_callCount; }

    /// Nothing unless the record has an event of that line.
    std::optional<std::uint32_t> lineOf(const Event& event) const;
    const Line* lineAt(std::string_view file, std::uint32_t number, std::string_view function) const;
    /// The system's numbers for the process and the thread, by the index that calls have.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> threads() const;
    /// The thread's last call that began no later.
    std::optional<std::uint64_t> callAt(std::uint32_t process, std::uint32_t thread, double ms) const;

    bool hasScriptCalls() const { return m_hasScriptCalls; }

private:
    struct OpenCall {
        std::uint64_t index = 0;
        std::uint32_t number = 0;
        double endMs = 0;
        /// The parts that it spent itself, and not in a later call.
        double ownPartsMs = 0;
        std::uint64_t imageBytesDown = 0;
        /// The first image that it brought down before it launched anything.
        std::uint32_t mappedBuffer = 0;
        bool mapsItsInput = false;
        bool hasSizes = false;
        bool isWithoutOpenCl = false;
        std::uint32_t downloads = 0;
        HostChange uploadChange = HostChange::Unknown;
        /// How often it has launched each kernel.
        std::map<std::string_view, int> launches;
    };

    struct Thread {
        std::uint32_t index = 0;
        std::optional<OpenCall> open;
        /// Stands in for the open call once no more are kept.
        Call spare;
        std::optional<double> endMs;
        std::uint32_t latestBuildingLine = 0;
        Waits waits;
        Detours detours;
    };

    std::uint32_t takeLine(const Event& event);
    Call& openCallOf(Thread& thread);
    void begin(Thread& thread, const Event& event, std::uint32_t line);
    void end(Thread& thread);
    void addCommand(Thread& thread, const Event& event);
    void addLaunch(Thread& thread, const Event& launch, double buildMs);
    void addSizes(Thread& thread, const Event& event);
    void addNotes(Thread& thread, const Event& event);
    void charge(const Waits::Share& share);

    std::deque<Line> m_lines;
    std::map<std::tuple<std::string_view, std::uint32_t, std::string_view, std::string_view>, std::uint32_t>
        m_lineByPlace;
    std::unordered_map<const EventFacts*, std::uint32_t> m_lineByFacts;
    std::deque<Call> m_calls;
    std::uint64_t m_callCount = 0;
    std::uint64_t m_events = 0;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Thread> m_threads;
    /// By process, line, kernel, and which of a call's launches of that kernel it is: the options that it last had.
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::string_view, int>, std::string_view> m_options;
    std::set<std::uint32_t> m_startedProcesses;
    bool m_hasScriptCalls = false;
    bool m_isFinished = false;
};

/// Whether it is the build with which OpenCV's dnn finds out if the compiler knows an option. It may fail without harm.
bool isProbingBuild(const Event& event);

} // namespace umatscope
