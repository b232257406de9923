#pragma once

#include "engine/tuning/Grid.h"

#include <deque>
#include <functional>
#include <vector>

namespace umatscope {

struct Candidate {
    Values config;
    /// The median of the device's clock.
    double ms = 0;
    /// Why it failed, if it did.
    std::string failure;

    bool ok() const { return failure.empty(); }
};

enum class Search : bool { Quick, FullGrid };

/// The search for the fastest point of a Grid, one measurement at a time. It knows nothing of devices.
///
/// A quick search walks each axis of the grid through the best point so far, until that point stays, and then
/// does the same through the best point of every other value of the main axis that is still in reach.
/// Either search ends with finals, in which the best three and the default are measured again in turn.
class Sweep {
public:
    /// Returns milliseconds, or throws Error for a candidate that fails.
    using Measure = std::function<double(const Values&)>;

    Sweep(Grid grid, const Values& standard, Search search);

    void step(const Measure& measure);

    /// Skips what a quick search has still to try, and goes on to the finals.
    void hurry() { m_hurried = true; }

    bool isDone() const { return m_phase == Phase::Done; }
    bool isInFinals() const { return m_phase == Phase::Finals; }

    /// From 0 to 1. It is an estimate for a quick search, and never falls.
    double progress() const { return isDone() ? 1 : m_progress; }

    const Grid& grid() const { return m_grid; }
    const Values& standard() const { return m_standard; }

    /// In the order of their first measurement. Finalists end with their time in the finals.
    const std::vector<Candidate>& candidates() const { return m_candidates; }

    /// Once done: the default, unless another beat it by more than the noise. Empty if every candidate failed.
    const std::optional<Candidate>& winner() const { return m_winner; }

private:
    enum class Phase : std::uint8_t { Exploring, Finals, Done };

    struct Finalist {
        std::size_t candidate;
        std::vector<double> rounds;
    };

    std::vector<std::size_t> ranking() const;
    bool queueAxes(const Values& centre);
    void queueMore();
    void startFinals();
    void runFinal(const Measure& measure);
    void decide();

    Grid m_grid;
    Values m_standard;
    Search m_search;
    Phase m_phase = Phase::Exploring;
    bool m_hurried = false;
    std::deque<Values> m_queue;
    std::vector<Candidate> m_candidates;
    std::vector<Finalist> m_finalists;
    std::size_t m_finalsRun = 0;
    double m_progress = 0;
    std::optional<Candidate> m_winner;
};

} // namespace umatscope
