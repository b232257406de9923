#include "gui/core/view/ObjectList.h"

#include "engine/base/Text.h"
#include "engine/ops/objects/Measures.h"
#include "engine/ops/objects/Objects.h"
#include "gui/core/Format.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace umatscope {

namespace {

double valueOf(const Table& table, std::size_t index, int column) {
    return column == 0 ? static_cast<double>(index + 1) : table.row(index).at(column - 1);
}

/// Equal objects stay in the order of their ids, and NaN comes last.
std::vector<std::uint32_t> orderOf(const Table& table, int column, Qt::SortOrder order) {
    std::vector<std::pair<double, std::uint32_t>> keys(table.size);
    const std::vector<double> values =
        column > 0 && column <= std::ssize(table.columns) ? table.column(column - 1) : std::vector<double>();
    for (std::uint32_t index = 0; index < table.size; ++index) {
        const double value = values.empty() ? index : values[index];
        keys[index] = {std::isnan(value) ? HUGE_VAL : order == Qt::AscendingOrder ? value : -value, index};
    }
    std::ranges::sort(keys);
    std::vector<std::uint32_t> indices(std::min(table.size, ObjectList::mostRows));
    std::transform(keys.begin(), keys.begin() + std::ssize(indices), indices.begin(),
                   [](const auto& key) { return key.second; });
    return indices;
}

} // namespace

ObjectList::ObjectList(Runs& runs) : m_runs(runs) {
    connect(&runs, &Runs::outcomeChanged, this, [this] {
        pick(0);
        refill();
    });
}

void ObjectList::setWatched(bool watched) {
    m_isWatched = watched;
    refill();
}

void ObjectList::setPixelSize(const std::optional<PixelSize>& size) {
    if (size == m_pixelSize)
        return;
    beginResetModel();
    m_pixelSize = size;
    endResetModel();
}

void ObjectList::sort(int column, Qt::SortOrder order) {
    m_sortedColumn = column == calibratedColumn() ? static_cast<int>(areaColumn) + 1 : std::max(column, 0);
    m_sortOrder = order;
    refill();
}

void ObjectList::refill() {
    m_sorter.cancel();
    m_isSorting = m_isWatched && table() && (m_sortedColumn > 0 || m_sortOrder == Qt::DescendingOrder);
    if (!m_isSorting) {
        take(m_isWatched ? table() : nullptr, {});
        return;
    }
    m_sorter.start([this, objects = table(), column = m_sortedColumn,
                    order = m_sortOrder](const std::stop_token&) -> TaskThread::Continuation {
        try {
            return [this, objects, indices = orderOf(*objects, column, order)] { take(objects, indices); };
        } catch (const std::bad_alloc&) {
            return [this, objects] { take(objects, {}); };
        }
    });
}

void ObjectList::take(std::shared_ptr<const Table> table, std::vector<std::uint32_t> order) {
    m_isSorting = false;
    if (!table && !m_listed)
        return;
    beginResetModel();
    m_listed = std::move(table);
    m_order = std::move(order);
    endResetModel();
}

std::span<const Column> ObjectList::measures() const {
    static const std::vector<Column> plain = tableOf(0, {}).columns;
    const std::span<const Column> all = m_listed ? m_listed->columns : plain;
    return m_pixelSize ? all : std::span(all.begin(), std::ranges::find_if(all, isCalibrated, &Column::name));
}

int ObjectList::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_listed ? 0 : static_cast<int>(std::min(m_listed->size, mostRows));
}

int ObjectList::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : calibratedColumn() + (m_pixelSize ? 1 : 0);
}

QVariant ObjectList::data(const QModelIndex& index, int role) const {
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    if (role != Qt::DisplayRole)
        return {};
    if (index.column() == calibratedColumn() && m_pixelSize)
        return roundedText(
            valueOf(*m_listed, indexOf(index.row()), areaColumn + 1) * m_pixelSize->width * m_pixelSize->height, 6);
    const double value = valueOf(*m_listed, indexOf(index.row()), index.column());
    const int decimals = index.column() == 0 ? 0 : measures()[index.column() - 1].decimals;
    return decimals > 0                 ? decimalText(value, decimals)
           : value != std::floor(value) ? roundedText(value, 6)
                                        : numberText(value);
}

QVariant ObjectList::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section >= columnCount())
        return {};
    if (section == calibratedColumn() && m_pixelSize)
        return qs("area, " + m_pixelSize->unit + "²");
    const std::string name = section == 0 ? "id" : measures()[section - 1].name;
    return qs(isCalibrated(name) && m_pixelSize ? name.substr(name.find('_') + 1) + ", " + m_pixelSize->unit : name);
}

int ObjectList::pickedRow() const {
    if (m_picked == 0 || m_listed != table())
        return -1;
    const std::size_t row = m_order.empty() ? m_picked - 1 : std::ranges::find(m_order, m_picked - 1) - m_order.begin();
    return std::cmp_less(row, rowCount()) ? static_cast<int>(row) : -1;
}

void ObjectList::pickRow(int row) {
    pick(row >= 0 && m_listed == table() ? indexOf(row) + 1 : 0);
}

void ObjectList::pickAt(QPoint pixel) {
    m_runs.ask(EngineWorker::Slot::Pick, [this, pixel](Evaluation& evaluation) {
        return [this, objects = evaluation.objects(), id = evaluation.objectAt(pixel.x(), pixel.y())] {
            pick(objects == table() ? id : 0);
        };
    });
}

void ObjectList::pick(std::size_t id) {
    if (std::exchange(m_picked, id) != id)
        emit pickChanged();
}

QStringList measurableChannels(const Document& document) {
    const std::vector<std::string>& names = document.decoded.channelNames;
    if (!document.decoded.hasChannelPlanes && document.decoded.channel == 0 && document.decoded.image.channels() >= 3)
        return {"red", "green", "blue"};
    QStringList channels;
    for (std::size_t i = 0; names.size() > 1 && i < names.size(); ++i) {
        const bool isUsable = !names[i].empty() && !numberIn(names[i]) && names[i].find(',') == std::string::npos &&
                              std::ranges::count(names, names[i]) == 1;
        channels << (isUsable ? qs(names[i]) : QString::number(i + 1));
    }
    return channels;
}

Histogram coarsened(Histogram histogram) {
    std::vector<std::uint64_t>& counts = histogram.counts;
    const double wanted = std::max(16.0, 2 * std::sqrt(std::reduce(counts.begin(), counts.end())));
    for (; static_cast<double>(counts.size()) >= 2 * wanted; counts.resize(counts.size() / 2)) {
        for (std::size_t bin = 0; bin < counts.size() / 2; ++bin)
            counts[bin] = counts[2 * bin] + counts[2 * bin + 1];
    }
    return histogram;
}

} // namespace umatscope
