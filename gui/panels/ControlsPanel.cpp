#include "gui/panels/ControlsPanel.h"

#include "gui/support/Format.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>

namespace umatscope {

ControlsPanel::ControlsPanel(Workbench& workbench)
    : m_workbench(workbench), m_typeBox(new QComboBox), m_typeSlider(new MarkedSlider),
      m_thresh(new NumberControl("Thresh", ControlRole::Argument, "Pixels are compared with this value.")),
      m_maxval(new NumberControl("Maxval", ControlRole::Argument, "What BINARY and BINARY_INV write.")),
      m_stride(new NumberControl("Stride", ControlRole::BuildOption,
                                 "Rows for each work-item. It changes the speed and never the result.")) {
    m_stride->setScale(SliderScale::whole(1, maxStride));
    m_stride->setRule([](double value) { return value >= 1 && value <= maxStride && value == std::floor(value); },
                      "a whole number from 1 to 64");
    connect(m_thresh, &NumberControl::valueChosen, this,
            [this](double value) { m_workbench.edit([&](Recipe& recipe) { recipe.thresh = value; }); });
    connect(m_maxval, &NumberControl::valueChosen, this,
            [this](double value) { m_workbench.edit([&](Recipe& recipe) { recipe.maxval = value; }); });
    connect(m_stride, &NumberControl::valueChosen, this, [this](double value) {
        m_workbench.edit([&](Recipe& recipe) { recipe.launch.stride = static_cast<int>(value); });
    });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(makeTypeRow());
    for (NumberControl* control : {m_thresh, m_maxval, m_stride}) {
        layout->addWidget(control);
        connect(control, &NumberControl::refused, this, &ControlsPanel::refused);
    }

    connect(&workbench, &Workbench::documentChanged, this, &ControlsPanel::showDocument);
    connect(&workbench, &Workbench::recipeChanged, this, &ControlsPanel::showRecipe);
    connect(&workbench, &Workbench::outcomeChanged, this, &ControlsPanel::showRecipe);
    showDocument();
    showRecipe();
}

void ControlsPanel::focusThresh() {
    m_thresh->slider()->setFocus();
}

QWidget* ControlsPanel::makeTypeRow() {
    for (const ThresholdType type : allThresholdTypes)
        m_typeBox->addItem(qs(defineName(type)).remove("THRESH_"));
    m_typeBox->setEditable(true);
    m_typeBox->setInsertPolicy(QComboBox::NoInsert);
    m_typeSlider->setRange(0, allThresholdTypes.size() - 1);
    m_typeSlider->setPageStep(1);
    const auto choose = [this](int code) {
        m_workbench.edit([&](Recipe& recipe) { recipe.type = allThresholdTypes.at(code); });
    };
    connect(m_typeSlider, &QSlider::valueChanged, this, choose);
    connect(m_typeBox, &QComboBox::activated, this, choose);
    connect(m_typeBox->lineEdit(), &QLineEdit::editingFinished, this, &ControlsPanel::takeTypedType);
    return new ControlRow("Type", ControlRole::BuildOption, "What is written above thresh, and what elsewhere.",
                          m_typeBox, m_typeSlider);
}

void ControlsPanel::takeTypedType() {
    const QString text = m_typeBox->currentText().trimmed();
    if (const auto type = parseThresholdType(text.toStdString()))
        m_workbench.edit([&](Recipe& recipe) { recipe.type = *type; });
    else
        emit refused(QString("Type takes a name from its list, or 0 to 4, not \"%1\".").arg(text));
    m_typeBox->setEditText(m_typeBox->itemText(static_cast<int>(m_workbench.recipe().type)));
}

void ControlsPanel::showDocument() {
    const Document& document = m_workbench.document();
    const Depth depth = document.source.depth();
    m_thresh->setScale(SliderScale::over(document.range, depth));
    const Range written{std::min(0.0, document.range.lowest), std::max(defaultMaxval(depth), document.range.highest)};
    m_maxval->setScale(SliderScale::over(written, depth));
}

void ControlsPanel::showRecipe() {
    const Recipe& recipe = m_workbench.recipe();
    const ThresholdParams params = recipe.paramsFor(m_workbench.document());
    const QSignalBlocker silence(m_typeSlider);
    m_typeSlider->setValue(static_cast<int>(params.type));
    if (m_typeBox->currentIndex() != m_typeSlider->value())
        m_typeBox->setCurrentIndex(m_typeSlider->value());
    m_thresh->setValue(params.thresh);
    m_maxval->setValue(params.maxval);
    m_stride->setValue(recipe.launch.over(m_workbench.outcome().report.config).stride);
}

} // namespace umatscope
