#include "engine/userkernel/probing/LineNotes.h"

#include "engine/base/Text.h"

#include <fmt/format.h>

#include <bit>
#include <map>

namespace umatscope {
namespace {

enum class ValueKind : std::uint8_t { Signed, Unsigned, Float, Double };

std::string laneText(std::uint64_t bits, ValueKind kind) {
    if (kind == ValueKind::Float)
        return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    if (kind == ValueKind::Double)
        return fmt::format("{}", std::bit_cast<double>(bits));
    return kind == ValueKind::Signed ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
}

/// Such as "12, 30, 45, 50, 61 … 312". Empty for a pointer.
std::string valuesText(std::span<const std::uint64_t> slot) {
    const std::uint64_t count = slot[0];
    const std::size_t lanes = std::min<std::uint64_t>(slot[2], probelog::mostLanes);
    std::string text;
    for (std::size_t round = 0; lanes > 0 && round < std::min<std::uint64_t>(count, probelog::keptValues + 1);
         ++round) {
        std::vector<std::string> parts;
        for (const std::uint64_t bits : slot.subspan(3 + round * probelog::mostLanes, lanes))
            parts.push_back(laneText(bits, static_cast<ValueKind>(slot[1] % 4)));
        text += round == 0 ? "" : round == probelog::keptValues && count > round + 1 ? " … " : ", ";
        text += lanes == 1 ? parts.front() : '(' + join(parts, " ") + ')';
    }
    return text;
}

std::string branchText(std::uint64_t taken, std::uint64_t passed) {
    if (taken + passed == 1 || taken == 0)
        return taken > 0 ? "taken" : "not taken";
    return fmt::format("taken {} of {} times", taken, taken + passed);
}

} // namespace

std::vector<LineNote> lineNotesOf(const std::vector<ProbeSite>& sites, std::span<const std::uint64_t> slots) {
    std::map<int, LineNote> lines;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const ProbeSite& site = sites[i];
        const std::span slot = slots.subspan(i * probelog::slotWords, probelog::slotWords);
        const std::uint64_t otherWay = site.kind == ProbeSite::Kind::Taken ? slots[(i + 1) * probelog::slotWords] : 0;
        LineNote& note = lines.try_emplace(site.line, LineNote{site.line}).first->second;
        if (slot[0] + otherWay == 0)
            continue;
        note.hasRun = true;
        const std::string values = site.kind == ProbeSite::Kind::Expression ? valuesText(slot) : "";
        const std::string text = site.kind == ProbeSite::Kind::Round   ? counted(slot[0], "round")
                                 : site.kind == ProbeSite::Kind::Taken ? branchText(slot[0], otherWay)
                                 : values.empty()                      ? ""
                                                                       : site.label + " = " + values;
        note.text += (note.text.empty() || text.empty() ? "" : "   ") + text;
    }
    std::vector<LineNote> notes;
    notes.reserve(lines.size());
    for (auto& [line, note] : lines)
        notes.push_back(std::move(note));
    return notes;
}

} // namespace umatscope
