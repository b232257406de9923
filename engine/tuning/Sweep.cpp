#include "engine/tuning/Sweep.h"

#include "engine/base/Error.h"
#include "engine/base/Statistics.h"

namespace umatscope {
namespace {

constexpr std::size_t finalRounds = 7;
constexpr std::size_t challengers = 3;
/// A gain below this share never counts, however steady the clock.
constexpr double leastGain = 0.02;
/// A vector width whose best time is this many times the overall best is not explored further.
constexpr double reach = 1.3;
/// About what a quick search tries.
constexpr double expectedQuickCandidates = 45;

double tryMeasure(const Sweep::Measure& measure, Candidate& candidate) {
    try {
        return measure(candidate.config);
    } catch (const Error& error) {
        candidate.failure = error.what();
        return 0;
    }
}

} // namespace

Grid Grid::of(const DeviceInfo& device, const LaunchChoice& pinned) {
    Grid grid{{1, 2, 4, 8, 16, 32, 64}, {vectorWidths.begin(), vectorWidths.end()}, usualLocalSizes(device)};
    if (pinned.stride)
        grid.strides = {*pinned.stride};
    if (pinned.vectorWidth)
        grid.widths = {*pinned.vectorWidth};
    if (pinned.local)
        grid.locals = {*pinned.local};
    return grid;
}

Sweep::Sweep(Grid grid, const LaunchConfig& standard, Search search)
    : m_grid(std::move(grid)), m_standard(standard), m_search(search), m_queue{standard} {
    if (search == Search::Quick)
        return;
    for (const int width : m_grid.widths) {
        for (const int stride : m_grid.strides) {
            for (const WorkSize& local : m_grid.locals) {
                if (const LaunchConfig config{stride, width, local}; config != standard)
                    m_queue.push_back(config);
            }
        }
    }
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
    const double planned =
        std::max(tried + static_cast<double>(m_queue.size()), m_search == Search::Quick ? expectedQuickCandidates : 0);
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
bool Sweep::queueAxes(const LaunchConfig& centre) {
    const auto queueAxis = [&](const auto& values, auto member) {
        for (const auto& value : values) {
            LaunchConfig config = centre;
            config.*member = value;
            if (std::ranges::count(m_candidates, config, &Candidate::config) == 0)
                m_queue.push_back(config);
        }
        return !m_queue.empty();
    };
    return queueAxis(m_grid.widths, &LaunchConfig::vectorWidth) || queueAxis(m_grid.locals, &LaunchConfig::local) ||
           queueAxis(m_grid.strides, &LaunchConfig::stride);
}

void Sweep::queueMore() {
    const std::vector<std::size_t> order = ranking();
    if (order.empty()) {
        queueAxes(m_standard);
        return;
    }
    std::vector<int> seenWidths;
    for (const std::size_t index : order) {
        const Candidate& candidate = m_candidates[index];
        if (candidate.ms > reach * m_candidates[order.front()].ms)
            return;
        if (std::ranges::count(seenWidths, candidate.config.vectorWidth) == 0 && queueAxes(candidate.config))
            return;
        seenWidths.push_back(candidate.config.vectorWidth);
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
    Finalist& finalist = m_finalists[m_finalsRun++ % m_finalists.size()];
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

    // Comparing round by round cancels a drifting load. The gain must show in all rounds but one.
    std::vector<double> gains(finalRounds);
    for (std::size_t round = 0; round < finalRounds; ++round)
        gains[round] = standard->rounds[round] > 0 ? 1 - best->rounds[round] / standard->rounds[round] : 0;
    if (median(gains) < leastGain || std::ranges::count_if(gains, [](double gain) { return gain <= 0; }) > 1)
        m_winner = m_candidates[standard->candidate];
}

} // namespace umatscope
