#include "gui/image/controls/KeepPanel.h"

#include "engine/ops/objects/Measures.h"
#include "gui/core/Format.h"
#include "gui/core/view/ObjectList.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QVBoxLayout>

namespace umatscope {

KeepPanel::KeepPanel(Workbench& workbench, std::size_t entry) : m_workbench(workbench), m_entry(entry) {
    m_column->setAccessibleName("Column to keep by");
    m_column->setMaxVisibleItems(30);
    m_column->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_plot->setAccessibleName("Bounds to keep");
    for (const int side : {0, 1}) {
        QLineEdit* field = m_fields.at(side);
        field->setAccessibleName(side == 0 ? "Keep from" : "Keep to");
        field->setPlaceholderText("any");
        field->setAlignment(Qt::AlignRight);
        connect(field, &QLineEdit::editingFinished, this, [this, side] { takeTyped(side); });
        connect(field, &QLineEdit::returnPressed, m_plot, qOverload<>(&QWidget::setFocus));
    }
    QVBoxLayout* column = makeColumn(this, spacing::gap);
    column->addWidget(m_column);
    column->addWidget(m_plot);
    column->addLayout(makeRow({m_fields[0], Label::quiet("to"), m_fields[1]}));

    connect(m_column, &QComboBox::textActivated, this, [this](const QString& name) {
        if (name != qs(rule().column))
            setRule({name.toStdString()});
    });
    // A handle at its end sets no bound, so that the next image's objects are not cut off at this one's extremes.
    connect(m_plot, &BoundsPlot::moved, this, [this](int side, double value) {
        setBound(side, side == 0 && value <= m_span.lowest    ? -HUGE_VAL
                       : side == 1 && value >= m_span.highest ? HUGE_VAL
                                                              : value);
    });
}

KeepPanel::~KeepPanel() {
    for (QLineEdit* field : m_fields)
        field->blockSignals(true);
}

void KeepPanel::setRule(const KeepRule& wanted) {
    m_workbench.edit([&](Recipe& recipe) { recipe.chain.row.at(m_entry).values.set(key::keepRule, wanted.text()); });
}

/// A bound that passes the other takes that along.
void KeepPanel::setBound(int side, double value) {
    const auto [column, bounds] = rule();
    setRule({column,
             side == 0 ? Range{value, std::max(value, bounds.highest)} : Range{std::min(value, bounds.lowest), value}});
}

void KeepPanel::takeTyped(int side) {
    QLineEdit* field = m_fields.at(side);
    if (!field->isModified())
        return;
    field->setModified(false);
    if (const std::optional<double> value = parseNumber(field->text()); value || field->text().trimmed().isEmpty())
        setBound(side, value.value_or(side == 0 ? -HUGE_VAL : HUGE_VAL));
    else
        m_workbench.messages().refuse("A bound is a number or nothing, not \"" + field->text() + '"');
    refresh();
}

QStringList KeepPanel::offeredColumns() const {
    const Document& document = m_workbench.document();
    QStringList names;
    for (const Column& column : tableOf(0, {}).columns)
        names << qs(column.name);
    const Values all{{key::measure, "all"}, {key::measureIn, measurableChannels(document).join(',').toStdString()}};
    for (const std::string& column : columnsAskedBy(all)) {
        if (!isCalibrated(column) || document.metadata().pixelSize)
            names << qs(column);
    }
    if (document.metadata().pixelSize)
        names << "calibrated_area";
    if (!names.contains(qs(rule().column)))
        names << qs(rule().column);
    return names;
}

void KeepPanel::refresh() {
    const auto [column, bounds] = rule();
    if (const QStringList names = offeredColumns();
        names.size() != m_column->count() || names.last() != m_column->itemText(m_column->count() - 1)) {
        m_column->clear();
        m_column->addItems(names);
    }
    m_column->setCurrentText(qs(column));

    const StepReport* done = m_workbench.reportOf(m_entry);
    const bool hasCounts =
        done != nullptr && !done->distribution.counts.empty() && KeepRule::of(done->step).value().column == column;
    const SliderScale scale = SliderScale::over(hasCounts ? done->distribution.range : Range{0, 1}, Depth::F64);
    m_span = scale.range();
    m_plot->setEnabled(hasCounts);
    m_plot->display(hasCounts ? std::make_shared<CountedHistogram>(CountedHistogram{coarsened(done->distribution)})
                              : nullptr,
                    scale, std::clamp(bounds.lowest, m_span.lowest, m_span.highest),
                    std::clamp(bounds.highest, m_span.lowest, m_span.highest));
    for (const int side : {0, 1}) {
        const double bound = side == 0 ? bounds.lowest : bounds.highest;
        if (!m_fields.at(side)->isModified())
            m_fields.at(side)->setText(std::isinf(bound) ? "" : numberText(bound));
    }
}

} // namespace umatscope
