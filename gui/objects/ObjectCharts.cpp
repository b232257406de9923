#include "gui/objects/ObjectCharts.h"

#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/Painting.h"
#include "gui/look/WidgetMakers.h"
#include "gui/look/plot/Plot.h"

#include <QMouseEvent>
#include <QPainter>
#include <QVBoxLayout>

namespace umatscope {

class ObjectCharts::Chart : public Plot {
public:
    Chart(ObjectCharts& owner, bool isScatter) : m_owner(owner), m_isScatter(isScatter) {
        setAccessibleName(isScatter ? "Scatter plot of the objects" : "Histogram of the objects");
        setToolTip("A click picks the nearest object.");
        setCursor(Qt::CrossCursor);
        setFont(fontOf(TypeSize::Small));
        setFixedHeight(isScatter ? 116 : 52);
    }

protected:
    PlotArea area() const override {
        const std::vector<std::uint64_t>& counts = across().histogram.counts;
        const Range heights{0, counts.empty() ? 1 : std::max(1.0, static_cast<double>(std::ranges::max(counts)))};
        return {QRectF(rect()).adjusted(8, m_isScatter ? 20 : 6, -8, m_isScatter ? -22 : -4),
                {},
                {m_isScatter ? upward().histogram.range : heights}};
    }

    void draw(PlotPainter& painter) const override {
        fillRounded(painter, rect(), colourOf(Surface::Canvas, palette()));
        if (across().values.empty())
            return;
        m_isScatter ? drawPoints(painter) : drawBars(painter);
        if (const std::size_t id = m_owner.m_objects.picked(); id != 0 && isCurrent()) {
            painter.setPen(QPen(palette().text(), 1.5));
            m_isScatter ? painter.drawEllipse(painter.area().placeOf(valuesOf(id - 1)), 5, 5)
                        : painter.rule(valuesOf(id - 1).x(), painter.pen());
        }
    }

    void mousePressEvent(QMouseEvent* event) override {
        const PlotArea plot = area();
        std::pair nearest{HUGE_VAL, std::size_t{0}};
        for (std::size_t object = 0; isCurrent() && object < across().values.size(); ++object) {
            const QPointF way = plot.placeOf(valuesOf(object)) - event->position();
            if (const double square = QPointF::dotProduct(way, way); square < nearest.first)
                nearest = {square, object + 1};
        }
        m_owner.m_objects.pick(nearest.second);
    }

private:
    const Axis& across() const { return m_owner.m_axes->front(); }
    const Axis& upward() const { return m_owner.m_axes->back(); }
    bool isCurrent() const { return m_owner.m_table == m_owner.m_objects.table(); }
    /// The axis across runs from 0 to 1, since a histogram has bars also where all objects have one value.
    QPointF valuesOf(std::size_t object) const {
        return {PlotAxis{across().histogram.range}.shareOf(across().values[object]),
                m_isScatter ? upward().values[object] : 0};
    }

    void drawBars(PlotPainter& painter) const {
        const double step = 1 / static_cast<double>(across().histogram.counts.size());
        for (double left = 0; const std::uint64_t count : across().histogram.counts) {
            painter.bar({left, left + step}, static_cast<double>(count), accentOf(palette()), 1, 0);
            left += step;
        }
    }

    void drawPoints(PlotPainter& painter) const {
        painter.scatter(
            across().values.size(), [this](std::size_t object) { return valuesOf(object); }, accentOf(palette()));
        const QRectF& plot = painter.area().rect;
        const QRectF foot(plot.left(), height() - 18, plot.width(), 16);
        const Range& rising = upward().histogram.range;
        painter.write(foot, roundedText(across().histogram.range.lowest, 5), quietText(palette()));
        painter.write(foot, roundedText(across().histogram.range.highest, 5), quietText(palette()), Qt::AlignRight);
        painter.write({plot.left(), 1, plot.width(), 16},
                      "↑ " + roundedText(rising.lowest, 4) + " to " + roundedText(rising.highest, 4),
                      quietText(palette()));
    }

    ObjectCharts& m_owner;
    bool m_isScatter;
};

ObjectCharts::Axis ObjectCharts::Axis::of(const Table& table, std::size_t column) {
    Axis axis{table.column(column)};
    Image row({static_cast<int>(table.size), 1, 1, Depth::F64});
    std::ranges::copy(axis.values, row.row<double>(0).begin());
    axis.histogram = coarsened(hostHistogram(row));
    return axis;
}

ObjectCharts::ObjectCharts(ObjectList& objects, Runs& runs) : m_objects(objects) {
    m_choices[0]->setAccessibleName("Column across");
    m_choices[1]->setAccessibleName("Column upward");
    for (QComboBox* choice : m_choices) {
        choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        choice->setMaxVisibleItems(30);
        choice->setFocusPolicy(Qt::TabFocus);
        choice->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(choice, &QComboBox::activated, this, &ObjectCharts::refill);
    }
    QVBoxLayout* column = makeColumn(this, 4);
    column->addLayout(makeRow({Label::quiet("→"), m_choices[0], Label::quiet("↑"), m_choices[1]}));
    column->addWidget(new Chart(*this, false));
    column->addWidget(new Chart(*this, true));
    connect(&runs, &Runs::outcomeChanged, this, &ObjectCharts::refill);
    connect(&objects, &ObjectList::pickChanged, this, qOverload<>(&QWidget::update));
}

void ObjectCharts::showEvent(QShowEvent* /*event*/) {
    refill();
}

void ObjectCharts::offerColumns() {
    QStringList names;
    for (const Column& column : m_objects.table()->columns)
        names << qs(column.name);
    for (QComboBox* choice : m_choices) {
        if (choice->property("columns") == names)
            continue;
        const QString chosen = choice->currentText();
        choice->setProperty("columns", names);
        choice->clear();
        choice->addItems(names);
        choice->setCurrentText(names.contains(chosen) ? chosen : choice == m_choices[0] ? "area" : "mean");
    }
}

/// While a slider moves, the charts follow as fast as they can be filled.
void ObjectCharts::refill() {
    m_isOutdated = m_isFilling;
    if (m_isFilling)
        return;
    const std::shared_ptr<const Table> table = isVisible() ? m_objects.table() : nullptr;
    if (table)
        offerColumns();
    if (!table || table->size == 0) {
        m_table = table;
        m_axes = std::make_shared<std::array<Axis, 2>>();
        update();
        return;
    }
    m_isFilling = true;
    m_filler.start([this, table, across = m_choices[0]->currentIndex(),
                    upward = m_choices[1]->currentIndex()](const std::stop_token&) -> TaskThread::Continuation {
        auto axes = std::make_shared<std::array<Axis, 2>>();
        try {
            *axes = {Axis::of(*table, across), Axis::of(*table, upward)};
        } catch (const std::exception&) {
            // Without the memory for so many objects, the charts stay empty.
            *axes = {};
        }
        return [this, table, axes] {
            m_table = axes->front().values.empty() ? nullptr : table;
            m_axes = axes;
            m_isFilling = false;
            update();
            if (m_isOutdated)
                refill();
        };
    });
}

} // namespace umatscope
