#pragma once

#include "gui/core/history/EventHistory.h"

#include <QAbstractTableModel>

namespace umatscope {

/// The events of a history that pass the filter, one to a row.
class CallList : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column : std::uint8_t { Start, Function, Kind, Kernel, Source, Host, Device, Thread, Reason, ColumnCount };

    explicit CallList(const EventHistory& history);

    /// An event passes if each word is part of its function, kernel, kind, origin, reason, options, error or thread.
    void setFilter(const QString& words);

    const EventHistory& history() const { return m_history; }
    const Event& eventAt(int row) const { return m_history.events()[m_rows[row]]; }
    /// The indices of the rows' events, in order.
    const std::vector<std::uint32_t>& rows() const { return m_rows; }

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    /// A bit for each word.
    using Matches = std::uint64_t;

    Matches matchesIn(std::string_view text) const;
    std::vector<std::uint32_t> newRows();
    void takeNewEvents();
    QString cell(const Event& event, Column column) const;

    const EventHistory& m_history;
    QStringList m_words;
    std::unordered_map<const EventFacts*, Matches> m_matchesByFacts;
    std::size_t m_seen = 0;
    std::vector<std::uint32_t> m_rows;
};

} // namespace umatscope
