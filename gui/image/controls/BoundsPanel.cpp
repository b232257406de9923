#include "gui/image/controls/BoundsPanel.h"

#include "gui/core/Format.h"
#include "gui/image/controls/BoundsPlot.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QVBoxLayout>

namespace umatscope {

BoundsPanel::BoundsPanel(Workbench& workbench, const Parameter& parameter)
    : m_workbench(workbench), m_parameter(parameter) {
    const bool isColour = intervals().size() > 1;
    QVBoxLayout* column = makeColumn(this, 3);
    QCheckBox* logarithmic = makeCheckBox("Log", "Draw the counts on a logarithmic scale, so that rare values show.");
    logarithmic->setAccessibleName("Logarithmic " + qs(parameter.title));
    for (const Interval& interval : intervals()) {
        const std::size_t first = 2 * m_rows.size();
        auto* plot = new BoundsPlot(interval.wraps);
        plot->setAccessibleName(qs(interval.title));
        if (isColour)
            plot->setFixedHeight(3 * fontMetrics().height());
        connect(plot, &BoundsPlot::moved, this,
                [this, first](int bound, double value) { setBound(first + bound, value); });
        if (!isColour) {
            connect(plot, &BoundsPlot::zoomed, this, [this](double around, double factor) {
                m_workbench.zoom().zoom(m_workbench.stepInput(), around, factor);
            });
            connect(&workbench.zoom(), &HistogramZoom::changed, this, &BoundsPanel::refresh);
        }
        connect(logarithmic, &QCheckBox::toggled, plot, &BoundsPlot::setLogarithmic);
        const Row& row = m_rows.emplace_back(Row{plot, {makeField(first, plot), makeField(first + 1, plot)}});
        column->addLayout(
            makeRow({Label::heading(qs(interval.title)), nullptr, row.fields[0], Label::quiet("to"), row.fields[1]}));
        column->addWidget(plot);
    }
    column->addLayout(makeRow({Label::quiet(isColour ? "Click a pixel to pick its hue." : ""), nullptr, logarithmic}));
    setToolTip(asRichText(qs(parameter.help)));
    connect(&workbench, &Workbench::recipeChanged, this, &BoundsPanel::refresh);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &BoundsPanel::refresh);
}

QLineEdit* BoundsPanel::makeField(std::size_t index, BoundsPlot* plot) {
    auto* field = new QLineEdit;
    field->setAccessibleName(qs(intervals()[index / 2].title) + (index % 2 == 0 ? " from" : " to"));
    field->setAlignment(Qt::AlignRight);
    field->setFixedWidth(fontMetrics().horizontalAdvance(intervals().size() > 1 ? "0000" : "0000000") + 10);
    connect(field, &QLineEdit::editingFinished, this, [this, field, index] {
        if (!field->isModified())
            return;
        field->setModified(false);
        setBound(index, parseNumber(field->text()).value_or(NAN));
        refresh();
    });
    connect(field, &QLineEdit::returnPressed, plot, qOverload<>(&QWidget::setFocus));
    onKey(field, Qt::Key_Escape, [this, field, plot] {
        field->setModified(false);
        refresh();
        plot->setFocus();
    });
    return field;
}

/// A bound that is typed beyond the other takes that along.
void BoundsPanel::setBound(std::size_t index, double value) {
    NumberList wanted = bounds();
    wanted[index] = value;
    if (!intervals()[index / 2].wraps && wanted[index & ~1U] > wanted[index | 1U])
        wanted[index ^ 1U] = value;
    if (accepts(m_parameter.domain, wanted))
        m_workbench.set(m_parameter.name, wanted);
    else
        m_workbench.messages().refuse(
            qs(intervals()[index / 2].title + " takes " + expectation(intervals()[index / 2].bounds)));
}

void BoundsPanel::refresh() {
    if (!m_workbench.recipe().options().has(m_parameter.name))
        return;
    const Report& report = m_workbench.report();
    const StepInput stepInput = m_workbench.zoom().narrowed(m_workbench.stepInput());
    const NumberList shown = bounds();
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        if (m_parameter.isInSampleUnits())
            m_rows[i].plot->display(m_workbench.zoom().histogram(),
                                    SliderScale::over(m_parameter.sliderFor(stepInput), stepInput.shape.depth),
                                    shown[2 * i], shown[2 * i + 1]);
        else
            m_rows[i].plot->display(i < report.plots.size() ? report.plots[i] : nullptr,
                                    SliderScale::over(intervals()[i].bounds.range, Depth::U8), shown[2 * i],
                                    shown[2 * i + 1]);
        for (const std::size_t side : {0, 1}) {
            if (QLineEdit* field = m_rows[i].fields.at(side); !field->isModified()) {
                field->setText(sampleText(shown[2 * i + side], stepInput.shape.depth));
                field->setCursorPosition(0);
            }
        }
    }
}

} // namespace umatscope
