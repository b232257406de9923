#include "gui/program/live/CallControls.h"

#include "engine/base/Text.h"
#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"
#include "gui/look/controls/ParameterControl.h"
#include "gui/program/live/WriteBackDialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollArea>

namespace umatscope {
namespace {

/// Without the first word of each constant, which they all share.
std::string shortChoice(const std::string& name) {
    static const QRegularExpression family(R"((?<![A-Za-z0-9_])(ADAPTIVE_THRESH|CHAIN_APPROX|FONT_HERSHEY|[A-Z]+)_)");
    return qs(name).remove(family).toStdString();
}

Parameter parameterOf(const Control& control, std::size_t part) {
    Parameter parameter{.name = control.argument,
                        .title = trimmed(control.argument + ' ' + control.parts[part]),
                        .domain = Numbers{control.limits, control.isWhole ? 1 : 0},
                        .slider = control.sliders[part],
                        .sliderStep = control.step >= 0.001 ? control.step : 0};
    if (!control.choices.empty()) {
        Choices choices{.noun = "a constant"};
        for (const std::string& name : control.choices)
            choices.all.push_back(
                {name,
                 shortChoice(name),
                 {},
                 {replaced(lowered(shortChoice(name)), "_", "-"), replaced(lowered(name), "_", "-")}});
        parameter.domain = choices;
    }
    return parameter;
}

std::vector<double> numbersIn(const std::string& text) {
    std::vector<double> numbers;
    std::ranges::transform(split(text, ','), std::back_inserter(numbers),
                           [](const std::string& each) { return numberIn(each).value_or(0); });
    return numbers;
}

QString effectText(const MoveEffect& effect, bool usesDevice) {
    return effect.move == 0 ? "The move waits for the next call."
           : !usesDevice    ? "The move ran on the CPU, in " + durationText(effect.ms) + '.'
           : effect.origin == Origin::Memory
               ? verdictOf(effect.origin) + ". The move compiled nothing."
               : verdictOf(effect.origin) + ". The move took " + durationText(effect.ms) + '.';
}

/// It asks for the height of all its sliders, and scrolls where the panel has less.
class SliderArea : public QScrollArea {
public:
    QSize sizeHint() const override {
        const QWidget* page = widget();
        return {0,
                page != nullptr ? std::max(page->sizeHint().height(), page->heightForWidth(viewport()->width())) : 0};
    }
    QSize minimumSizeHint() const override { return {0, std::min(sizeHint().height(), 52)}; }
};

bool haveSameRows(const Control& one, const Control& other) {
    return std::tie(one.argument, one.kernel, one.parts, one.choices) ==
           std::tie(other.argument, other.kernel, other.parts, other.choices);
}

} // namespace

CallControls::CallControls(LiveValues& values, WriteBack& writeBack)
    : m_values(values), m_writeBack(writeBack), m_title(Label::figures()), m_place(Label::quiet()),
      m_sliders(new SliderArea), m_effect(Label::paragraph()),
      m_write(makeButton({}, "Show the lines that your values change, and then write them.",
                         [this] { m_writeBack.plan(); })),
      m_reset(makeButton("Reset", "Give the program all its own values back.", [this] { m_values.reset(); })) {
    m_title->setFont(fontOf(TypeSize::Title, true));
    m_place->setFont(codeFont(TypeSize::Small));
    m_effect->setMinimumHeight(m_effect->fontMetrics().height());
    m_effect->setObjectName("effect of the move");
    m_effect->setFont(fontOf(TypeSize::Caption));
    m_effect->setAlignment(Qt::AlignTop);
    m_write->setAccessibleName("Write back");
    m_sliders->setFrameShape(QFrame::NoFrame);
    m_sliders->setWidgetResizable(true);
    m_sliders->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_sliders->setFocusPolicy(Qt::NoFocus);
    QVBoxLayout* column = makeColumn(this, spacing::gap);
    QHBoxLayout* heading = makeRow({m_title, m_place});
    heading->setStretch(0, 1);
    column->addLayout(heading);
    column->addWidget(m_sliders, 1);
    column->addWidget(m_effect);
    QHBoxLayout* buttons = makeRow({m_write, m_reset});
    buttons->setStretch(0, 1);
    column->addLayout(buttons);

    connect(&values.calls(), &LiveCalls::controlsChanged, this, &CallControls::refresh);
    connect(&values, &LiveValues::changed, this, &CallControls::refresh);
    connect(&writeBack, &WriteBack::written, this, &CallControls::refresh);
    connect(&writeBack, &WriteBack::planned, this,
            [this](const WritePlan& plan) { (new WriteBackDialog(m_writeBack, plan, this))->open(); });
    hide();
}

void CallControls::refresh() {
    const std::optional<CardKey>& card = m_values.calls().selected();
    const LiveLine* live = card ? m_values.calls().find(card->line) : nullptr;
    const LineKey line = card ? card->line : LineKey();
    std::vector<Control> controls = live != nullptr ? live->controls() : std::vector<Control>();
    const bool isAlike = std::exchange(m_line, line) == line && std::ranges::equal(controls, m_controls, haveSameRows);
    m_controls = std::move(controls);
    if (!isAlike)
        rebuild();
    for (const Row& row : m_rows)
        display(row);
    showEffect();
    showButtons();
    m_sliders->updateGeometry();
    m_sliders->setVisible(!m_rows.empty());
    setVisible(!m_values.calls().lines().empty());
}

void CallControls::rebuild() {
    // A method's name has no room for its class.
    const QString function = qs(m_line.function);
    m_title->setText(function.count('.') > 1 ? function.section('.', -1) : function);
    m_place->setText(m_line.number > 0 ? QString("line %1").arg(m_line.number) : "");
    // The old controls refer to their rows, and one of them may be sending the signal that has led here.
    if (QWidget* old = m_sliders->takeWidget()) {
        for (const Row& row : m_rows)
            row.widget->disconnect(this);
        old->setEnabled(false);
        old->hide();
        connect(old, &QObject::destroyed, [rows = std::make_shared<std::deque<Row>>(std::move(m_rows))] {});
        old->deleteLater();
    }
    m_rows.clear();
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page, 0);
    for (std::size_t index = 0; index < m_controls.size(); ++index) {
        const Control& control = m_controls[index];
        for (std::size_t part = 0; part < control.parts.size(); ++part) {
            Row& row = m_rows.emplace_back(Row{parameterOf(control, part), index, part});
            column->addWidget(row.widget = makeControl(row.parameter));
            row.widget->setExplanation(qs("An argument of " +
                                          (control.kernel.empty() ? m_line.function : "the kernel " + control.kernel) +
                                          ". A move takes effect at the program's next call."));
            if (auto* box = row.widget->findChild<QComboBox*>())
                box->setFixedWidth(146);
            connect(row.widget, &ParameterControl::chosen, this,
                    [this, &row](const Value& value) { choose(row, value); });
            connect(row.widget, &ParameterControl::refused, this, &CallControls::refused);
        }
        Label* problem = m_rows.back().problem = Label::paragraph();
        problem->setObjectName(qs(control.argument) + " problem");
        problem->setTone(Tone::Failed);
        problem->setFont(fontOf(TypeSize::Small));
        column->addWidget(problem);
    }
    m_sliders->setWidget(page);
}

void CallControls::choose(const Row& row, const Value& value) {
    const Control control = m_controls.at(row.control);
    std::vector<double> numbers = numbersIn(m_values.valueOf(m_line, control));
    if (const auto* number = std::get_if<double>(&value)) {
        numbers.resize(control.own.size());
        for (std::size_t part = 0; part < numbers.size(); ++part)
            numbers[part] = control.parts.size() == 1 || part == row.part ? *number : numbers[part];
    }
    m_values.set(LineKey(m_line), control, control.choices.empty() ? numbersText(numbers) : valueText(value));
}

void CallControls::display(const Row& row) {
    const Control& control = m_controls[row.control];
    const std::string value = m_values.valueOf(m_line, control);
    if (control.choices.empty()) {
        const double own = control.own[row.part];
        const std::vector<double> numbers = numbersIn(value);
        const double number = row.part < numbers.size() ? numbers[row.part] : own;
        row.widget->display(row.parameter, number, {});
        row.widget->setIdleReason(number != own ? "was " + roundedText(own, 4) : " ");
    } else {
        row.widget->display(row.parameter, value, {});
        row.widget->setIdleReason(value != control.ownChoice ? "set" : " ");
    }
    if (row.problem != nullptr) {
        row.problem->setText(qs(control.problem) + " The program has its own value.");
        row.problem->setVisible(!control.problem.empty());
    }
}

void CallControls::showEffect() {
    const std::optional<MoveEffect> effect = m_values.effectOn(m_line);
    const QString stale = m_values.whyStale(m_line);
    const bool usesDevice = effect && (effect->launches > 0 || effect->origin != Origin::Memory);
    const Inspection& inspection = m_values.calls().inspection();
    if (!stale.isEmpty())
        m_effect->setText("Stale until Run again. " + stale);
    else if (effect && inspection.frames().hasLoop && !inspection.frame() && !inspection.watch().hasProgramEnded())
        m_effect->setText("This call came before the loop, so the program gets your value at Run again.");
    else if (effect)
        m_effect->setText(effectText(*effect, usesDevice));
    else
        m_effect->setText(m_rows.empty() ? "This call has no sliders. Click another card." : "");
    m_effect->setTone(!stale.isEmpty() ? std::optional(Tone::Compiled)
                      : usesDevice     ? std::optional(toneOf(effect->origin))
                                       : std::nullopt);
}

void CallControls::showButtons() {
    const std::vector<ControlKey> pending = m_writeBack.pending();
    // The buttons keep their room, so that no slider leaves the mouse when it is first moved.
    const bool isOfSource = std::ranges::any_of(pending, [](const ControlKey& key) { return key.kernel.empty(); });
    m_write->setText(pending.empty() ? "Write to the source…"
                     : isOfSource    ? "Write " + countText(pending.size(), "change") + "…"
                                     : "Copy " + countText(pending.size(), "value") + "…");
    m_write->setEnabled(!pending.empty());
    m_reset->setEnabled(std::ranges::any_of(m_values.calls().lines(),
                                            [this](const auto& line) { return m_values.isChanged(line.first); }));
}

} // namespace umatscope
