#include "gui/image/view/ContrastPanel.h"

#include "gui/look/WidgetMakers.h"
#include "gui/look/controls/NumberControl.h"
#include <QPushButton>
#include <QVBoxLayout>

namespace umatscope {

namespace {

const Parameter& endParameter(bool isWhite) {
    static const auto span = [](const StepInput& stepInput) { return stepInput.range; };
    static const Parameter black{.name = "black",
                                 .title = "Black",
                                 .help = "This value and all below it show as black.",
                                 .role = Role::Host,
                                 .sliderFor = span};
    static const Parameter white{.name = "white",
                                 .title = "White",
                                 .help = "This value and all above it show as white.",
                                 .role = Role::Host,
                                 .sliderFor = span};
    return isWhite ? white : black;
}

} // namespace

ContrastPanel::ContrastPanel(Workbench& workbench)
    : m_workbench(workbench), m_black(new NumberControl(endParameter(false))),
      m_white(new NumberControl(endParameter(true))) {
    QVBoxLayout* column = makeColumn(this, 6);
    column->addWidget(m_black);
    column->addWidget(m_white);
    column->addLayout(
        makeRow({makeButton("Reset contrast", "Show the data's range without far outliers.", [this] { set({}); }),
                 makeButton("Whole range", "Show the range from the lowest value to the highest.",
                            [this] { set(m_workbench.document().source.range); })}));
    connect(m_black, &NumberControl::chosen, this, [this](const Value& value) {
        set(Range{std::get<double>(value), std::max(std::get<double>(value), m_workbench.viewer().contrast().highest)});
    });
    connect(m_white, &NumberControl::chosen, this, [this](const Value& value) {
        set(Range{std::min(std::get<double>(value), m_workbench.viewer().contrast().lowest), std::get<double>(value)});
    });
    connect(&workbench, &Workbench::documentChanged, this, &ContrastPanel::refresh);
    for (const NumberControl* control : {m_black, m_white})
        connect(control, &NumberControl::refused, &workbench.messages(), &Messages::refuse);
}

void ContrastPanel::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void ContrastPanel::set(std::optional<Range> contrast) {
    m_workbench.viewer().setContrast(contrast);
    refresh();
}

void ContrastPanel::refresh() {
    const Source& source = m_workbench.document().source;
    const Range shown = m_workbench.viewer().contrast();
    m_black->display(endParameter(false), shown.lowest, {source.image.shape(), source.robustRange});
    m_white->display(endParameter(true), shown.highest, {source.image.shape(), source.robustRange});
}

} // namespace umatscope
