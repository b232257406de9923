#include "gui/program/live/LiveValues.h"

#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

constexpr int idleLineMs = 300;

} // namespace

std::string numbersText(const std::vector<double>& numbers) {
    std::vector<std::string> texts;
    std::ranges::transform(numbers, std::back_inserter(texts), [](double number) { return valueText(number); });
    return join(texts, ",");
}

std::string ownValueOf(const Control& control) {
    return control.choices.empty() ? numbersText(control.own) : control.ownChoice;
}

bool ControlKey::isSetBy(const Setting& setting) const {
    const bool isOfLine = setting.line == line.number &&
                          (setting.function.empty() ? Path(setting.file).filename() == Path(line.file).filename()
                                                    : setting.file == line.file && setting.function == line.function);
    return setting.argument == argument && setting.kernel == kernel &&
           (isOfLine || (!kernel.empty() && setting.function.empty()));
}

LiveValues::LiveValues(LiveCalls& calls) : m_calls(calls), m_watch(calls.inspection().watch()) {
    m_idleCheck.setSingleShot(true);
    m_idleCheck.setInterval(idleLineMs);
    connect(&m_idleCheck, &QTimer::timeout, this, &LiveValues::repeatIfIdle);
    // A repeat gives the whole picture of the selected call only.
    connect(&calls, &LiveCalls::controlsChanged, this, [this] {
        if (m_repeatedFor && m_repeatedFor != m_calls.selected())
            repeatIfIdle();
    });
}

std::string LiveValues::valueOf(const LineKey& line, const Control& control) const {
    if (const auto chosen = m_chosen.find(ControlKey::of(line, control)); chosen != m_chosen.end())
        return chosen->second.value_or(ownValueOf(control));
    return control.choices.empty() ? numbersText(control.now) : control.choiceNow;
}

void LiveValues::set(const LineKey& line, const Control& control, const std::string& value) {
    const ControlKey key = ControlKey::of(line, control);
    const bool isOwn = value == ownValueOf(control);
    m_chosen[key] = isOwn ? std::nullopt : std::optional(value);
    Setting setting{line.file, line.number, line.function, control.kernel, {}, control.argument, value};
    for (const auto& [kernel, part] : m_calls.find(line)->parts) {
        if (kernel.second == control.kernel)
            setting.places.insert(setting.places.end(), part.places.begin(), part.places.end());
    }
    m_movedLine = line;
    post([&](std::vector<Setting>& settings) {
        std::erase_if(settings, [&](const Setting& each) { return key.isSetBy(each); });
        if (!isOwn)
            settings.push_back(setting);
    });
}

void LiveValues::reset() {
    for (const auto& [line, live] : m_calls.lines()) {
        for (const Control& control : live.controls()) {
            if (valueOf(line, control) != ownValueOf(control)) {
                m_chosen[ControlKey::of(line, control)] = std::nullopt;
                m_movedLine = line;
            }
        }
    }
    post([](std::vector<Setting>& settings) { settings.clear(); });
}

void LiveValues::post(const std::function<void(std::vector<Setting>&)>& change) {
    m_watch.changeOrders([&](Orders& orders) {
        change(orders.settings);
        m_move = ++orders.move;
    });
    m_calls.inspection().followLatest();
    repeatIfIdle();
    emit changed();
}

void LiveValues::repeatIfIdle() {
    const LiveLine* line = m_movedLine ? m_calls.find(*m_movedLine) : nullptr;
    m_repeatedFor.reset();
    if (line == nullptr || !line->isOfScript() || !m_calls.selected() || !(line->isRare || m_watch.hasProgramEnded()))
        return;
    if (nowMs() - line->heardMs < idleLineMs) {
        m_idleCheck.start();
        return;
    }
    m_repeatedFor = m_calls.selected();
    const LineKey& selected = m_repeatedFor->line;
    helper().ask(line->process,
                 {{"process", line->process},
                  {"is_loop", m_calls.inspection().frames().hasLoop},
                  {"selected", {selected.file, selected.number, selected.function, m_repeatedFor->ordinal}}},
                 [this](const Json& answer) { takeStale(answer); });
}

void LiveValues::takeStale(const Json& answer) {
    m_stale.clear();
    if (answer.is_string())
        m_stale[*m_movedLine] = qs("It was not repeated, since " + answer.get<std::string>() + '.');
    for (const Json& each : memberOf(answer, "stale"))
        m_stale[{each.at(0), each.at(1), each.at(2)}] = qs(each.at(3).get<std::string>());
    emit changed();
}

std::vector<ChangedValue> LiveValues::changes() const {
    std::vector<ChangedValue> changes;
    for (const auto& [line, live] : m_calls.lines()) {
        for (const Control& control : live.controls()) {
            if (std::string value = valueOf(line, control); value != ownValueOf(control) && control.problem.empty())
                changes.push_back({ControlKey::of(line, control), control, std::move(value)});
        }
    }
    return changes;
}

bool LiveValues::isChanged(const LineKey& line) const {
    const LiveLine* live = m_calls.find(line);
    return live != nullptr && std::ranges::any_of(live->controls(), [&](const Control& control) {
               return valueOf(line, control) != ownValueOf(control);
           });
}

std::optional<MoveEffect> LiveValues::effectOn(const LineKey& line) const {
    const LiveLine* live = line == m_movedLine ? m_calls.find(line) : nullptr;
    return live == nullptr ? std::nullopt : std::optional(live->effect.move == m_move ? live->effect : MoveEffect());
}

QString LiveValues::whyStale(const LineKey& line) const {
    const LiveLine* live = m_calls.find(line);
    if (const auto stale = m_stale.find(line);
        stale != m_stale.end() && live != nullptr && (live->isRare || m_watch.hasProgramEnded()))
        return stale->second;
    const std::optional<MoveEffect> effect = effectOn(line);
    return effect && effect->move == 0 && !live->isOfScript() && m_watch.hasProgramEnded() ? "The program has ended."
                                                                                           : "";
}

bool LiveValues::canHold() const {
    return !m_watch.hasProgramEnded() && std::ranges::any_of(m_calls.lines(), [](const auto& line) {
        return line.first.function == "cv2.VideoCapture.read" || line.first.function == "cv2.VideoCapture.retrieve";
    });
}

void LiveValues::setHolding(bool holds) {
    m_watch.changeOrders([holds](Orders& orders) { orders.holdsFrame = holds; });
    m_calls.inspection().followLatest();
}

} // namespace umatscope
