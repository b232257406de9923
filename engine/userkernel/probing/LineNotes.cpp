#include "engine/userkernel/probing/LineNotes.h"

#include "engine/base/Text.h"

#include <fmt/format.h>

#include <bit>
#include <map>

namespace umatscope {
namespace {

std::string laneText(std::uint64_t bits, const syntax::Type& type) {
    return visitScalar(*type.number.scalar, [&]<class Number>(Number number) {
        std::memcpy(&number, &bits, sizeof(number));
        return fmt::format("{}", +number);
    });
}

/// Such as "12, 30, 45, 50, 61 … 312".
std::string valuesText(const Site& site, std::uint64_t count, std::span<const std::uint64_t> values) {
    const std::size_t lanes = site.type.number.lanes;
    std::string text;
    for (std::size_t round = 0; round < std::min<std::uint64_t>(count, keptValues + 1); ++round) {
        std::vector<std::string> parts;
        for (const std::uint64_t bits : values.subspan(site.valuesAt + round * lanes, lanes))
            parts.push_back(laneText(bits, site.type));
        text += round == 0 ? "" : round == keptValues && count > round + 1 ? " … " : ", ";
        text += lanes == 1 ? parts.front() : '(' + join(parts, " ") + ')';
    }
    return text;
}

std::string branchText(std::uint64_t taken, std::uint64_t visits) {
    if (visits == 1 || taken == 0)
        return taken > 0 ? "taken" : "not taken";
    return fmt::format("taken {} of {} times", taken, visits);
}

} // namespace

std::vector<LineNote> lineNotesOf(const std::vector<Site>& sites, std::span<const LogSlot> slots,
                                  std::span<const std::uint64_t> values, const std::vector<Sighting>& mistakes) {
    std::map<int, LineNote> lines;
    const auto noteOn = [&](int line) -> LineNote& { return lines.try_emplace(line, LineNote{line}).first->second; };
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const Site& site = sites[i];
        if (site.kind > Site::Kind::Note)
            continue;
        LineNote& note = noteOn(site.line);
        const std::uint64_t visits = slots[i].visits;
        if (visits == 0)
            continue;
        note.hasRun = true;
        const std::string text = site.kind == Site::Kind::Round    ? counted(visits, "round")
                                 : site.kind == Site::Kind::Branch ? branchText(slots[i].detail, visits)
                                 : site.kind == Site::Kind::Note ? site.label + " = " + valuesText(site, visits, values)
                                                                 : "";
        note.text += (note.text.empty() || text.empty() ? "" : "   ") + text;
    }
    for (const Sighting& mistake : mistakes) {
        LineNote& note = noteOn(mistake.line);
        note.hasRun = true;
        note.mistake += (note.mistake.empty() ? "" : " ") + mistake.text + '.';
    }
    std::vector<LineNote> notes;
    notes.reserve(lines.size());
    for (auto& [line, note] : lines)
        notes.push_back(std::move(note));
    return notes;
}

} // namespace umatscope
