#include "gui/history/CallList.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"
#include "gui/program/WatchText.h"

namespace umatscope {
namespace {

/// Such as "memory" or "failed". Empty for a transfer that went well.
std::string_view sourceOf(const WatchedEvent& event) {
    return event.hasFailed() ? "failed" : event.isTransfer() ? "" : name(event.origin);
}

} // namespace

CallList::CallList(const Watch& watch) : m_watch(watch) {
    connect(&watch, &Watch::changed, this, &CallList::takeNewEvents);
}

CallList::Matches CallList::matchesIn(std::string_view text) const {
    Matches matches = 0;
    for (qsizetype word = 0; word < m_words.size(); ++word)
        matches |= qs(text).contains(m_words[word], Qt::CaseInsensitive) ? Matches{1} << word : 0;
    return matches;
}

std::vector<std::uint32_t> CallList::newRows() {
    const Matches all = (Matches{1} << m_words.size()) - 1;
    const auto inText = [&](TextId text) {
        while (m_matchesByText.size() <= static_cast<std::size_t>(text))
            m_matchesByText.push_back(matchesIn(m_watch.text(static_cast<TextId>(m_matchesByText.size()))));
        return m_matchesByText[static_cast<std::size_t>(text)];
    };
    std::map<std::tuple<WatchedEvent::Kind, const char*, std::uint32_t>, Matches> byRest;
    const auto passes = [&](const WatchedEvent& event) {
        const auto [rest, isNew] = byRest.try_emplace({event.kind, sourceOf(event).data(), event.thread});
        if (isNew)
            rest->second =
                matchesIn(name(event.kind)) | matchesIn(sourceOf(event)) | matchesIn(std::to_string(event.thread));
        return (rest->second | inText(event.function) | inText(event.kernel) | inText(event.reason) |
                inText(event.options) | inText(event.error)) == all;
    };
    std::vector<std::uint32_t> rows;
    for (; m_seen < m_watch.events().size(); ++m_seen) {
        if (m_words.isEmpty() || passes(m_watch.events()[m_seen]))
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
    beginResetModel();
    m_words = words.split(' ', Qt::SkipEmptyParts).mid(0, std::numeric_limits<Matches>::digits - 1);
    m_matchesByText.clear();
    m_seen = 0;
    m_rows = newRows();
    endResetModel();
}

QVariant CallList::headerData(int section, Qt::Orientation orientation, int role) const {
    constexpr std::array titles{"At",     "Function", "Event", "Kernel or size", "Origin", "Host",
                                "Device", "Thread",   "Why"};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? QString(titles.at(section)) : QVariant();
}

QString CallList::cell(const WatchedEvent& event, Column column) const {
    const bool hidCompile = event.kind == WatchedEvent::Kind::Launch && event.driverMs > 0;
    switch (column) {
    case Start:
        return decimalText(event.startMs / 1000, 4) + " s";
    case Function:
        return qs(m_watch.text(event.function));
    case Event:
        return qs(name(event.kind));
    case Kernel:
        return qs(event.isTransfer() ? byteText(event.bytes) : m_watch.text(event.kernel));
    case Source:
        return qs(sourceOf(event)) + (hidCompile ? "*" : "");
    case Host:
        return durationText(event.hostEndMs() - event.startMs);
    case Device:
        return event.deviceMs >= 0 ? durationText(event.deviceMs) : QString();
    case Thread:
        return QString::number(event.thread);
    default:
        return shortened(qs(m_watch.text(event.hasFailed() ? event.error : event.reason)), 300);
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
