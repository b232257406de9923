#include "engine/tuning/Sweep.h"

#include "engine/base/Contest.h"
#include "engine/base/Statistics.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <utility>

namespace umatscope {
namespace {

constexpr std::size_t finalRounds = 11;
constexpr std::size_t challengers = 3;
/// A value of the main axis whose best time is this many times the overall best is not explored further.
constexpr double reach = 1.3;
/// About what a quick search tries.
constexpr double expectedQuickCandidates = 45;
constexpr double mostInFullGrid = 5000;

double tryMeasure(const Sweep::Measure& measure, Candidate& candidate) {
    try {
        return measure(candidate.config);
    } catch (const Error& error) {
        candidate.failure = error.what();
        return 0;
    }
}

} // namespace

Sweep::Sweep(Grid grid, const Values& standard, Search search)
    : m_grid(std::move(grid)), m_standard(standard), m_search(search), m_queue{standard} {
    if (search == Search::Quick)
        return;
    if (m_grid.size() > mostInFullGrid)
        throw Error(fmt::format("the full grid has {} candidates, and may have {}", m_grid.size(), mostInFullGrid));
    std::vector<Values> points(1);
    for (const TuningAxis& axis : m_grid.axes) {
        for (Values& point : std::exchange(points, {})) {
            for (const Value& value : axis.values) {
                point.set(axis.name, value);
                points.push_back(point);
            }
        }
    }
    std::ranges::remove_copy(points, std::back_inserter(m_queue), standard);
}

void Sweep::step(const Measure& measure) {
    if (m_phase != Phase::Exploring) {
        if (m_phase == Phase::Finals)
            runFinal(measure);
        return;
    }
    Candidate& candidate = m_candidates.emplace_back(Candidate{m_queue.front()});
    m_queue.pop_front();
    candidate.ms = tryMeasure(measure, candidate);
    if (m_search == Search::Quick && m_hurried)
        m_queue.clear();
    else if (m_search == Search::Quick && m_queue.empty())
        queueMore();

    const auto tried = static_cast<double>(m_candidates.size());
    const double planned = std::max(tried + static_cast<double>(m_queue.size()),
                                    m_search == Search::Quick ? std::min(expectedQuickCandidates, m_grid.size()) : 0);
    m_progress = std::max(m_progress, 0.9 * tried / planned);
    if (m_queue.empty())
        startFinals();
}

/// The candidates that worked, the fastest first.
std::vector<std::size_t> Sweep::ranking() const {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < m_candidates.size(); ++i) {
        if (m_candidates[i].ok())
            order.push_back(i);
    }
    std::ranges::stable_sort(order, {}, [this](std::size_t i) { return m_candidates[i].ms; });
    return order;
}

/// Queues the untried points of the first axis through `centre` that has any.
bool Sweep::queueAxes(const Values& centre) {
    for (std::size_t turn = 0; turn < m_grid.axes.size() && m_queue.empty(); ++turn) {
        const TuningAxis& axis = m_grid.axes[(m_grid.mainAxis + turn) % m_grid.axes.size()];
        for (const Value& value : axis.values) {
            Values config = centre;
            config.set(axis.name, value);
            if (std::ranges::count(m_candidates, config, &Candidate::config) == 0)
                m_queue.push_back(config);
        }
    }
    return !m_queue.empty();
}

void Sweep::queueMore() {
    const std::vector<std::size_t> order = ranking();
    if (order.empty()) {
        queueAxes(m_standard);
        return;
    }
    std::vector<Value> seen;
    for (const std::size_t index : order) {
        const Candidate& candidate = m_candidates[index];
        if (candidate.ms > reach * m_candidates[order.front()].ms)
            return;
        const Value& main = candidate.config[m_grid.axes[m_grid.mainAxis].name];
        if (std::ranges::count(seen, main) == 0 && queueAxes(candidate.config))
            return;
        seen.push_back(main);
    }
}

void Sweep::startFinals() {
    for (const std::size_t index : ranking()) {
        if (m_finalists.size() < challengers || m_candidates[index].config == m_standard)
            m_finalists.push_back({index, {}});
    }
    m_phase = m_finalists.empty() ? Phase::Done : Phase::Finals;
}

void Sweep::runFinal(const Measure& measure) {
    // Each round starts with another finalist, so that none always follows the same one.
    Finalist& finalist = m_finalists[(m_finalsRun + m_finalsRun / m_finalists.size()) % m_finalists.size()];
    ++m_finalsRun;
    if (Candidate& candidate = m_candidates[finalist.candidate]; candidate.ok())
        finalist.rounds.push_back(tryMeasure(measure, candidate));
    const std::size_t all = finalRounds * m_finalists.size();
    m_progress = 0.9 + 0.1 * static_cast<double>(m_finalsRun) / static_cast<double>(all);
    if (m_finalsRun == all)
        decide();
}

void Sweep::decide() {
    m_phase = Phase::Done;
    std::erase_if(m_finalists, [this](const Finalist& finalist) { return !m_candidates[finalist.candidate].ok(); });
    if (m_finalists.empty())
        return;
    for (const Finalist& finalist : m_finalists)
        m_candidates[finalist.candidate].ms = median(finalist.rounds);
    const auto best =
        std::ranges::min_element(m_finalists, {}, [this](const Finalist& f) { return m_candidates[f.candidate].ms; });
    const auto standard = std::ranges::find(m_finalists, m_standard,
                                            [this](const Finalist& f) { return m_candidates[f.candidate].config; });
    m_winner = m_candidates[best->candidate];
    if (standard == m_finalists.end())
        return;

    const auto beats = [](const Finalist& first, const Finalist& second) {
        return Contest::of(first.rounds, second.rounds).verdict == Contest::Verdict::Faster;
    };
    const auto changes = [this](const Candidate& candidate) {
        return std::ranges::count_if(
            m_grid.axes, [&](const TuningAxis& axis) { return candidate.config[axis.name] != m_standard[axis.name]; });
    };
    if (!beats(*best, *standard))
        m_winner = m_candidates[standard->candidate];
    // A setting that makes no difference keeps its default.
    for (const Finalist& other : m_finalists) {
        if (beats(other, *standard) && !beats(*best, other) &&
            changes(m_candidates[other.candidate]) < changes(*m_winner))
            m_winner = m_candidates[other.candidate];
    }
}

} // namespace umatscope
