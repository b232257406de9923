#include "gui/kernel/BufferPanel.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"
#include "gui/look/WidgetMakers.h"

#include <QAbstractTableModel>
#include <QComboBox>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QTableView>
#include <numeric>

namespace umatscope {

/// A row for each entry, with its index and its lanes.
class BufferTable : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const NumberList& numbers() const { return m_numbers; }
    std::size_t lanes() const { return m_type.lanes; }

    /// The table keeps its place while only the numbers change.
    void take(const ResultBuffer& buffer) {
        NumberList numbers = buffer.numbers();
        const bool isAlike = numbers.size() == m_numbers.size() && ValueType::of(buffer.type).lanes == m_type.lanes;
        if (!isAlike)
            beginResetModel();
        m_numbers = std::move(numbers);
        m_type = ValueType::of(buffer.type);
        isAlike ? emit dataChanged(index(0, 0), index(rowCount({}) - 1, 1)) : endResetModel();
    }

    int rowCount(const QModelIndex& /*parent*/) const override {
        return static_cast<int>(m_numbers.size() / m_type.lanes);
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return 2; }

    QVariant data(const QModelIndex& index, int role) const override {
        if (role == Qt::TextAlignmentRole)
            return {Qt::AlignRight | Qt::AlignVCenter};
        if (role != Qt::DisplayRole || index.column() == 0)
            return role == Qt::DisplayRole ? QString::number(index.row()) : QVariant();
        QStringList texts;
        for (const double number : std::span(m_numbers).subspan(index.row() * m_type.lanes, m_type.lanes))
            texts << (m_type.scalar->name == "float" ? sampleText(number, Depth::F32) : numberText(number));
        return texts.join(", ");
    }

private:
    NumberList m_numbers;
    ValueType m_type;
};

/// Each column of pixels shows the lowest and the highest of its numbers, from zero.
class BufferPlot : public QWidget {
public:
    BufferPlot(const BufferTable& table, QTableView* view) : m_table(table), m_view(view) {
        setAccessibleName("Plot of the buffer");
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const NumberList& numbers = m_table.numbers();
        Range range;
        for (const double number : numbers)
            range =
                std::isfinite(number) ? Range{std::min(range.lowest, number), std::max(range.highest, number)} : range;
        QPainter painter(this);
        const double top = fontMetrics().height() + 2;
        const auto heightOf = [&](double number) {
            return range.highest > range.lowest
                       ? top + (height() - top - 1) * (range.highest - number) / (range.highest - range.lowest)
                       : height() - 1.0;
        };
        for (int x = 0; x < width() && !numbers.empty(); ++x) {
            const std::size_t first = x * numbers.size() / width();
            Range bar;
            for (const double number : std::span(numbers).subspan(
                     first, std::max<std::size_t>(1, (x + 1) * numbers.size() / width() - first)))
                bar = std::isfinite(number) ? Range{std::min(bar.lowest, number), std::max(bar.highest, number)} : bar;
            painter.fillRect(QRectF(x, heightOf(bar.highest), 1, 1 + heightOf(bar.lowest) - heightOf(bar.highest)),
                             accentOf(palette()));
        }
        painter.setPen(quietText(palette()));
        drawFigures(painter, QRectF(0, 0, width(), top),
                    "from " + roundedText(range.lowest, 6) + " to " + roundedText(range.highest, 6) + ", sum " +
                        roundedText(std::accumulate(numbers.begin(), numbers.end(), 0.0), 12));
    }

    void mousePressEvent(QMouseEvent* event) override {
        m_view->selectRow(static_cast<int>(event->position().x() * m_table.rowCount({}) / width()));
    }

private:
    const BufferTable& m_table;
    QTableView* m_view;
};

BufferPanel::BufferPanel() : m_choice(new QComboBox), m_table(new BufferTable(this)) {
    m_choice->setAccessibleName("Buffer of results");
    auto* view = new QTableView;
    view->setAccessibleName("Entries of the buffer");
    view->setModel(m_table);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setShowGrid(false);
    view->setTabKeyNavigation(false);
    view->verticalHeader()->hide();
    view->verticalHeader()->setMinimumSectionSize(1);
    view->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 2);
    view->horizontalHeader()->hide();
    view->horizontalHeader()->setDefaultSectionSize(64);
    view->horizontalHeader()->setStretchLastSection(true);
    m_plot = new BufferPlot(*m_table, view);
    QHBoxLayout* row = makeRow({stacked({m_choice, view}, view), m_plot});
    row->setContentsMargins({});
    row->setStretch(0, 1);
    row->setStretch(1, 2);
    setLayout(row);
    connect(m_choice, &QComboBox::activated, this, [this] { showChosen(); });
}

void BufferPanel::display(const std::shared_ptr<const std::vector<ResultBuffer>>& buffers) {
    m_buffers = buffers;
    const QString chosen = m_choice->currentText();
    m_choice->clear();
    for (const ResultBuffer& buffer : *buffers)
        m_choice->addItem(qs(buffer.name));
    m_choice->setCurrentIndex(std::max(0, m_choice->findText(chosen)));
    m_choice->setVisible(buffers->size() > 1);
    showChosen();
}

void BufferPanel::showChosen() {
    m_table->take(m_buffers->at(m_choice->currentIndex()));
    m_plot->update();
}

} // namespace umatscope
