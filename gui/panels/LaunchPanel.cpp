#include "gui/panels/LaunchPanel.h"

#include "gui/support/Format.h"
#include "gui/widgets/Parts.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

namespace umatscope {

LaunchPanel::LaunchPanel(Workbench& workbench)
    : m_workbench(workbench),
      m_stride(new NumberControl(
          "Stride", ControlRole::BuildOption,
          "Rows for each work-item. It changes the speed and never the result. A dot marks a compiled value.")),
      m_width(new QComboBox), m_local(new QComboBox),
      m_reset(makeButton("Reset", "Go back to the tuned settings, or else to the device's defaults.",
                         [this] { m_workbench.edit([](Recipe& recipe) { recipe.launch = {}; }); })) {
    m_stride->setScale(SliderScale::whole(1, maxStride));
    m_stride->setRule([](double value) { return value >= 1 && value <= maxStride && value == std::floor(value); },
                      "a whole number from 1 to 64");
    m_source->setObjectName("launch source");
    QWidget* more = makeMore();
    auto* disclosure = new QToolButton;
    disclosure->setText("More");
    disclosure->setToolTip("Vector width and local size");
    disclosure->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    disclosure->setArrowType(Qt::RightArrow);
    disclosure->setAutoRaise(true);
    connect(disclosure, &QToolButton::clicked, this, [disclosure, more] {
        more->setVisible(more->isHidden());
        disclosure->setArrowType(more->isHidden() ? Qt::RightArrow : Qt::DownArrow);
    });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(m_stride);
    layout->addLayout(makeRow({disclosure, nullptr, m_source, m_reset}));
    layout->addWidget(more);
    more->hide();

    connect(m_stride, &NumberControl::valueChosen, this, [this](double value) {
        m_workbench.edit([&](Recipe& recipe) { recipe.launch.stride = static_cast<int>(value); });
    });
    connect(m_stride, &NumberControl::refused, &workbench, &Workbench::refused);
    connect(&workbench, &Workbench::recipeChanged, this, &LaunchPanel::refresh);
    connect(&workbench, &Workbench::outcomeChanged, this, &LaunchPanel::refresh);
    QMetaObject::invokeMethod(this, &LaunchPanel::refresh, Qt::QueuedConnection);
}

QWidget* LaunchPanel::makeMore() {
    for (const int width : vectorWidths)
        m_width->addItem(QString::number(width));
    m_local->setEditable(true);
    m_local->setInsertPolicy(QComboBox::NoInsert);
    m_local->setCompleter(nullptr);
    for (QComboBox* box : {m_width, m_local})
        box->setFixedWidth(fontMetrics().horizontalAdvance("1024 × 1") + 32);
    connect(m_width, &QComboBox::activated, this, [this](int index) {
        m_workbench.edit([&](Recipe& recipe) { recipe.launch.vectorWidth = vectorWidths.at(index); });
    });
    connect(m_local, &QComboBox::activated, this, &LaunchPanel::takeLocalSize);
    connect(m_local->lineEdit(), &QLineEdit::editingFinished, this, [this] {
        if (m_local->lineEdit()->isModified())
            takeLocalSize();
    });
    connect(m_local->lineEdit(), &QLineEdit::returnPressed, m_stride->slider(), qOverload<>(&QWidget::setFocus));

    auto* more = new QWidget;
    auto* layout = new QVBoxLayout(more);
    layout->setContentsMargins({});
    layout->addWidget(new ControlRow("Width", ControlRole::BuildOption,
                                     "The vector width: samples that a work-item loads at once.", m_width, nullptr));
    layout->addWidget(new ControlRow("Local", ControlRole::LaunchSetting, "The local size: work-items in a group.",
                                     m_local, nullptr));
    return more;
}

void LaunchPanel::takeLocalSize() {
    const QString text = m_local->currentText();
    m_local->lineEdit()->setModified(false);
    if (const std::optional<WorkSize> size = parseSize(text))
        m_workbench.edit([&](Recipe& recipe) { recipe.launch.local = size; });
    else
        emit m_workbench.refused(QString("Local takes a size such as 256x1, not \"%1\".").arg(text));
    refresh();
}

void LaunchPanel::refresh() {
    setHidden(m_workbench.recipe().isLocal);
    const Report& report = m_workbench.outcome().report;
    const LaunchChoice& chosen = m_workbench.recipe().launch;
    const LaunchConfig config = chosen.over(report.config);
    m_stride->setValue(config.stride);
    m_width->setCurrentText(QString::number(config.vectorWidth));
    if (report.kernel &&
        std::exchange(m_listedGroupLimit, report.device.maxWorkGroupSize) != report.device.maxWorkGroupSize) {
        m_local->clear();
        for (const WorkSize& size : usualLocalSizes(report.device))
            m_local->addItem(sizeText(size));
    }
    if (!m_local->lineEdit()->isModified() && m_local->currentText() != sizeText(config.local))
        m_local->setEditText(sizeText(config.local));
    m_source->setText(report.configSource == LaunchSource::Tuned && chosen == LaunchChoice{} ? "tuned" : "");
    m_reset->setVisible(chosen != LaunchChoice{});
}

} // namespace umatscope
