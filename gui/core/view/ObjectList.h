#pragma once

#include "engine/files/Metadata.h"
#include "engine/ops/histogram/Histogram.h"
#include "gui/core/worker/Runs.h"
#include "gui/core/worker/TaskThread.h"

#include <QAbstractTableModel>
#include <QPoint>

namespace umatscope {

/// The latest outcome's objects as a sortable table, and the one of them that the user has picked.
class ObjectList : public QAbstractTableModel {
    Q_OBJECT

public:
    /// A view needs memory for every row.
    static constexpr std::size_t mostRows = 5'000'000;

    explicit ObjectList(Runs& runs);

    /// It has rows only while somebody looks at them.
    void setWatched(bool watched);
    /// With one, a last column has the area in its unit.
    void setPixelSize(const std::optional<PixelSize>& size);
    /// Null if nothing has been measured.
    const std::shared_ptr<const Table>& table() const { return m_runs.outcome().objects; }
    /// Whether rows in another order are still to come.
    bool isSorting() const { return m_isSorting; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;
    void sort(int column, Qt::SortOrder order = Qt::AscendingOrder) override;

    /// An id, or 0. A new outcome numbers its objects anew, and so ends the pick.
    std::size_t picked() const { return m_picked; }
    /// -1 if it has no row.
    int pickedRow() const;
    void pickRow(int row);
    void pickAt(QPoint pixel);
    void pick(std::size_t id);

signals:
    void pickChanged();

private:
    void refill();
    void take(std::shared_ptr<const Table> table, std::vector<std::uint32_t> order);
    /// Those of the listed table that show. The id comes before them, and the calibrated area after.
    std::span<const Column> measures() const;
    int calibratedColumn() const { return static_cast<int>(measures().size()) + 1; }
    std::size_t indexOf(int row) const { return m_order.empty() ? row : m_order[row]; }

    Runs& m_runs;
    std::optional<PixelSize> m_pixelSize;
    bool m_isWatched = false;
    bool m_isSorting = false;
    int m_sortedColumn = 0;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    std::shared_ptr<const Table> m_listed;
    /// Empty for the order of the ids.
    std::vector<std::uint32_t> m_order;
    std::size_t m_picked = 0;
    TaskThread m_sorter;
};

/// The names by which objects can be measured in the document's channels. Empty if it has only one.
QStringList measurableChannels(const Document& document);
/// With few enough bins that so many objects show a shape.
Histogram coarsened(Histogram histogram);

} // namespace umatscope
