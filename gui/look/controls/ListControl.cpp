#include "gui/look/controls/ListControl.h"

#include "engine/ops/threshold/LaunchConfig.h"
#include "gui/core/Format.h"
#include "gui/look/Theme.h"
#include "gui/look/WidgetMakers.h"

#include <QComboBox>
#include <QLineEdit>

namespace umatscope {
namespace {

std::vector<Value> listedValues(const Domain& domain, const StepInput& stepInput) {
    std::vector<Value> values;
    if (const auto* choices = std::get_if<Choices>(&domain)) {
        for (const Choice& choice : choices->all)
            values.emplace_back(choice.name);
    } else if (const auto* numbers = std::get_if<Numbers>(&domain)) {
        for (const double number : numbers->among)
            values.emplace_back(number);
    } else if (std::holds_alternative<Sizes>(domain)) {
        for (const WorkSize& size : usualLocalSizes(stepInput.device))
            values.emplace_back(size);
    }
    return values;
}

} // namespace

ListControl::ListControl(const Parameter& parameter) : ListControl(parameter, new QComboBox) {}

ListControl::ListControl(const Parameter& parameter, QComboBox* box)
    : ParameterControl(parameter, box, std::holds_alternative<Choices>(parameter.domain) ? new MarkedSlider : nullptr),
      m_box(box), m_parameter(&parameter) {
    box->setEditable(true);
    box->setFont(codeFont());
    box->setInsertPolicy(QComboBox::NoInsert);
    const auto pick = [this](int index) {
        m_box->lineEdit()->setModified(false);
        emit chosen(Value(m_listed.at(index)));
    };
    connect(box, &QComboBox::activated, this, pick);
    if (slider() != nullptr) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setFixedWidth(box->fontMetrics().horizontalAdvance("BINARY_INV") + 34);
        slider()->setPageStep(1);
        connect(slider(), &QSlider::valueChanged, this, pick);
    } else {
        box->setCompleter(nullptr);
        box->setFixedWidth(box->fontMetrics().horizontalAdvance("1024 × 1") + 32);
    }
    connect(box->lineEdit(), &QLineEdit::editingFinished, this, &ListControl::takeTyped);
    connect(box->lineEdit(), &QLineEdit::returnPressed, this, &ListControl::endTyping);
    onKey(box, Qt::Key_Escape, [this] {
        m_box->lineEdit()->setModified(false);
        showValue();
        endTyping();
    });
}

QString ListControl::textOf(const Value& value) const {
    if (const auto* choices = std::get_if<Choices>(&m_parameter->domain))
        return qs(choices->all.at(std::max(0, choices->indexOf(valueText(value)))).title);
    const auto* size = std::get_if<WorkSize>(&value);
    return size != nullptr ? sizeText(*size) : !isSet(value) ? "driver's" : qs(valueText(value));
}

void ListControl::display(const Parameter& parameter, const Value& value, const StepInput& stepInput) {
    m_parameter = &parameter;
    m_value = value;
    if (std::vector<Value> listed = listedValues(parameter.domain, stepInput); listed != m_listed) {
        m_listed = std::move(listed);
        m_box->clear();
        for (const Value& each : m_listed)
            m_box->addItem(textOf(each));
    }
    showValue();
}

void ListControl::showValue() {
    const auto index = static_cast<int>(std::ranges::find(m_listed, m_value) - m_listed.begin());
    if (slider() != nullptr) {
        const QSignalBlocker silence(slider());
        slider()->setRange(0, m_box->count() - 1);
        slider()->setValue(index);
    }
    // A result that arrives while the user types must not take the text away.
    if (m_box->lineEdit()->isModified() || m_box->currentText() == textOf(m_value))
        return;
    m_box->setCurrentIndex(index);
    m_box->setEditText(textOf(m_value));
}

void ListControl::takeTyped() {
    if (!m_box->lineEdit()->isModified())
        return;
    m_box->lineEdit()->setModified(false);
    const QString text = m_box->currentText().trimmed();
    if (const Value value = parseValue(m_parameter->domain, text.toStdString()); isSet(value))
        emit chosen(value);
    else
        refuse(qs(expectation(m_parameter->domain)), text);
    showValue();
}

} // namespace umatscope
