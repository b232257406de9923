#include "engine/watch/profile/LinePairs.h"

#include <algorithm>
#include <functional>
#include <map>

namespace umatscope {

std::vector<LinePair> pairLines(const std::vector<const Line*>& before, const std::vector<const Line*>& now) {
    std::vector<LinePair> pairs;
    std::multimap<std::string_view, const Line*> unpaired;
    pairs.reserve(now.size());
    for (const Line* line : now)
        pairs.push_back({nullptr, line});
    for (const Line* line : before)
        unpaired.emplace(line->function, line);

    // The same text is surest. What is left of one function pairs in the order in which it ran, even if its file has
    // been saved under another name.
    const std::array<std::function<bool(const Line&, const Line&)>, 3> likenesses{
        [](const Line& one, const Line& other) { return one.code == other.code && one.file == other.file; },
        [](const Line& one, const Line& other) { return one.code == other.code; },
        [](const Line&, const Line&) { return true; }};
    for (const auto& areAlike : likenesses) {
        for (LinePair& pair : pairs) {
            const auto [first, end] = unpaired.equal_range(pair.now->function);
            const auto found =
                std::find_if(first, end, [&](const auto& other) { return areAlike(*other.second, *pair.now); });
            if (pair.before == nullptr && found != end)
                pair.before = unpaired.extract(found).mapped();
        }
    }
    for (const auto& [function, line] : unpaired)
        pairs.push_back({line, nullptr});
    return pairs;
}

} // namespace umatscope
