#include "engine/watch/layer/Rounds.h"

#include "engine/watch/snapshot/Snapshot.h"

#include <algorithm>
#include <utility>

namespace umatscope {

bool Rounds::begin(std::uint64_t place, const std::function<bool(std::uint64_t)>& isWanted) {
    Place& known = m_places[place];
    const std::uint64_t before = std::exchange(known.latest, ++m_calls);
    // The call that ends a round is wanted too, so that the rounds of a loop's places cover two frames whole.
    const bool endsRound = m_openRounds.erase(place) > 0;
    if (isWanted(++known.calls)) {
        // The last round of a loop has no end, so a round may be only about twice as long as the one before it.
        const std::uint64_t longest = Snapshot::mostCalls;
        m_stretch += m_openRounds.empty() && !endsRound ? 1 : 0;
        m_openRounds[place] = before == 0 ? longest : std::min(longest, 2 * (m_calls - before) + 4);
    }
    if (m_openRounds.empty() && !endsRound)
        return false;
    if (std::exchange(known.stretch, m_stretch) != m_stretch)
        known.wantedCalls = 0;
    if (known.wantedCalls == Snapshot::mostCallsOfALine)
        return false;
    ++known.wantedCalls;
    for (auto& [start, left] : m_openRounds)
        --left;
    std::erase_if(m_openRounds, [](const auto& round) { return round.second == 0; });
    return true;
}

} // namespace umatscope
