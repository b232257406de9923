#include "engine/userkernel/checking/OclgrindLog.h"

#include "engine/base/Text.h"

#include <charconv>

namespace umatscope {
namespace {

using ProblemKind = KernelProblem::Kind;

/// One report, which is a heading and the indented lines under it.
struct LogEntry {
    std::string_view heading;
    std::vector<int> lines;
    std::vector<WorkItem> items;
    bool isStore = false;
};

template <class Number>
Number takeNumber(std::string_view& text) {
    Number number{};
    const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    text.remove_prefix(std::min<std::size_t>(text.size(), end - text.data() + 1));
    return number;
}

void readDetail(LogEntry& entry, std::string_view line, const NdRange::Sizes& local) {
    entry.isStore = entry.isStore || line.starts_with("\t  store ");
    // Instructions and source lines are indented further, and can hold anything.
    if (line.size() < 2 || line[1] == ' ')
        return;
    if (constexpr std::string_view start = "\tAt line "; line.starts_with(start)) {
        line.remove_prefix(start.size());
        entry.lines.push_back(takeNumber<int>(line));
    } else if (const std::size_t bracket = line.find('(');
               bracket != std::string_view::npos &&
               (line.starts_with("\tWork-group:") || line.substr(0, bracket).ends_with("Global"))) {
        const bool isGroup = line.starts_with("\tWork-group:");
        line.remove_prefix(bracket + 1);
        WorkItem& item = entry.items.emplace_back();
        for (std::size_t axis = 0; axis < item.size(); ++axis)
            item.at(axis) = takeNumber<std::uint64_t>(line) * (isGroup ? local.at(axis) : 1);
    }
}

std::optional<ProblemKind> kindOfHeading(std::string_view heading) {
    const auto has = [&](std::string_view words) { return heading.find(words) != std::string_view::npos; };
    if (has("data race"))
        return ProblemKind::Race;
    if (has("ninitialized"))
        return ProblemKind::Uninitialised;
    if (has("divergence") || has("waiting for events"))
        return ProblemKind::Barrier;
    if (has("not aligned") || has("Unaligned"))
        return ProblemKind::IgnoresLayout;
    if (has("Invalid read") || has("exceeds static array"))
        return ProblemKind::ReadOutside;
    return has("Invalid write") ? std::optional(ProblemKind::WriteOutside) : std::nullopt;
}

void note(std::vector<Complaint>& complaints, ProblemKind kind, const LogEntry& entry, std::size_t side) {
    const int line = side < entry.lines.size() ? entry.lines[side] : 0;
    const auto known =
        std::ranges::find_if(complaints, [&](const Complaint& each) { return each.kind == kind && each.line == line; });
    Complaint& complaint = known != complaints.end() ? *known : complaints.emplace_back(Complaint{kind, line});
    ++complaint.count;
    if (side < entry.items.size())
        complaint.items.insert(entry.items[side]);
    for (const char* memory : {"local memory", "private memory", "constant memory", "static array", "read-only"}) {
        if (complaint.memory.empty() && entry.heading.find(memory) != std::string_view::npos)
            complaint.memory = memory;
    }
    complaint.isMisaligned = kind == ProblemKind::IgnoresLayout;
    if (kind == ProblemKind::Race && entry.lines.size() == 2)
        complaint.otherLine = entry.lines.at(1 - side);
}

std::vector<LogEntry> entriesOf(std::string_view text, const NdRange::Sizes& local) {
    std::vector<LogEntry> entries;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        if (line.starts_with('\t') && !entries.empty())
            readDetail(entries.back(), line, local);
        else if (!line.empty())
            entries.push_back({line});
    }
    return entries;
}

/// An index beyond an array is reported without its direction, and once more if it also leaves the allocation.
bool repeatsNeighbour(const LogEntry& entry, const LogEntry& before) {
    return entry.heading.starts_with("Index") && before.heading.starts_with("Invalid") && entry.lines == before.lines &&
           entry.items == before.items;
}

} // namespace

OclgrindLog OclgrindLog::of(std::string_view text, const NdRange::Sizes& local) {
    OclgrindLog log;
    const std::vector<LogEntry> entries = entriesOf(text, local);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const LogEntry& entry = entries[i];
        std::optional<ProblemKind> kind = kindOfHeading(entry.heading);
        if (!kind && log.failure.empty() && !entry.heading.starts_with("Oclgrind: "))
            log.failure = entry.heading.starts_with("OCLGRIND FATAL") && i + 1 < entries.size() ? entries[i + 1].heading
                                                                                                : entry.heading;
        if (!kind || (i > 0 && repeatsNeighbour(entry, entries[i - 1])))
            continue;
        if (entry.heading.starts_with("Index") && entry.isStore)
            kind = ProblemKind::WriteOutside;
        note(log.complaints, *kind, entry, 0);
        if (kind == ProblemKind::Race && entry.lines.size() == 2 && entry.lines[0] != entry.lines[1])
            note(log.complaints, *kind, entry, 1);
    }
    return log;
}

} // namespace umatscope
