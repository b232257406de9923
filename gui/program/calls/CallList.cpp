#include "gui/program/calls/CallList.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

/// Such as "memory" or "failed". Empty for a transfer that went well.
std::string_view sourceOf(const Event& event) {
    return event.hasFailed() ? "failed" : event.isTransfer() ? "" : name(event.origin);
}

} // namespace

CallList::CallList(const EventHistory& history) : m_history(history) {
    connect(&history, &EventHistory::changed, this, &CallList::takeNewEvents);
}

CallList::Matches CallList::matchesIn(std::string_view text) const {
    Matches matches = 0;
    for (qsizetype word = 0; word < m_words.size(); ++word)
        matches |= qs(text).contains(m_words[word], Qt::CaseInsensitive) ? Matches{1} << word : 0;
    return matches;
}

std::vector<std::uint32_t> CallList::newRows() {
    const Matches all = (Matches{1} << m_words.size()) - 1;
    const auto inFacts = [&](const EventFacts& facts) {
        const auto [known, isNew] = m_matchesByFacts.try_emplace(&facts);
        for (const std::string* text : {&facts.function, &facts.name, &facts.reason, &facts.options, &facts.error})
            known->second |= isNew ? matchesIn(*text) : 0;
        return known->second;
    };
    std::map<std::tuple<Event::Kind, const char*, std::uint32_t>, Matches> byRest;
    const auto passes = [&](const Event& event) {
        const auto [rest, isNew] = byRest.try_emplace({event.kind, sourceOf(event).data(), event.thread});
        if (isNew)
            rest->second =
                matchesIn(name(event.kind)) | matchesIn(sourceOf(event)) | matchesIn(std::to_string(event.thread));
        return (rest->second | inFacts(*event.facts)) == all;
    };
    std::vector<std::uint32_t> rows;
    for (; m_seen < m_history.events().size(); ++m_seen) {
        if (const Event& event = m_history.events()[m_seen];
            !event.enclosesOthers() && (m_words.isEmpty() || passes(event)))
            rows.push_back(m_seen);
    }
    return rows;
}

void CallList::takeNewEvents() {
    if (const std::vector<std::uint32_t> rows = newRows(); !rows.empty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(rows.size()) - 1);
        m_rows.insert(m_rows.end(), rows.begin(), rows.end());
        endInsertRows();
    }
}

void CallList::setFilter(const QString& words) {
    m_words = words.split(' ', Qt::SkipEmptyParts).mid(0, std::numeric_limits<Matches>::digits - 1);
    beginResetModel();
    m_matchesByFacts.clear();
    m_seen = 0;
    m_rows = newRows();
    endResetModel();
}

QVariant CallList::headerData(int section, Qt::Orientation orientation, int role) const {
    constexpr std::array titles{"At",     "Function", "Event", "Kernel or size", "Origin", "Host",
                                "Device", "Thread",   "Why"};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? QString(titles.at(section)) : QVariant();
}

QString CallList::cell(const Event& event, Column column) const {
    const bool hidCompile = event.kind == Event::Kind::Launch && event.driverMs > 0;
    switch (column) {
    case Start:
        return decimalText(event.startMs / 1000, 4) + " s";
    case Function:
        return qs(event.facts->function);
    case Kind:
        return qs(name(event.kind));
    case Kernel:
        return qs(event.isTransfer() ? byteText(event.bytes) : event.facts->name);
    case Source:
        return qs(sourceOf(event)) + (hidCompile ? "*" : "");
    case Host:
        return durationText(event.hostEndMs() - event.startMs);
    case Device:
        return event.deviceMs >= 0 ? durationText(event.deviceMs) : QString();
    case Thread:
        return QString::number(event.thread);
    default:
        return shortened(qs(event.hasFailed() ? event.facts->error : event.facts->reason), 300);
    }
}

QVariant CallList::data(const QModelIndex& index, int role) const {
    const auto column = static_cast<Column>(index.column());
    if (role == Qt::TextAlignmentRole && (column == Start || column == Host || column == Device))
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole)
        return {};
    const QString text = cell(eventAt(index.row()), column);
    return role == Qt::ToolTipRole && !text.isEmpty() ? asRichText(text) : text;
}

} // namespace umatscope
