#pragma once

#include "gui/program/live/LiveCalls.h"
#include "gui/program/live/ScriptHelper.h"

namespace umatscope {

/// Names a control of a watched program.
struct ControlKey {
    LineKey line;
    std::string kernel;
    std::string argument;

    static ControlKey of(const LineKey& line, const Control& control) {
        return {line, control.kernel, control.argument};
    }
    /// Whether a setting, from here or from the command line, is for this control.
    bool isSetBy(const Setting& setting) const;
    auto operator<=>(const ControlKey&) const = default;
};

/// A value that differs from the program's own, as a Setting has it.
struct ChangedValue {
    ControlKey key;
    Control control;
    std::string value;
};

/// The values that the user gives a watched program. Where it does not call their line again, its calls are repeated.
class LiveValues : public QObject {
    Q_OBJECT

public:
    explicit LiveValues(LiveCalls& calls);

    LiveCalls& calls() const { return m_calls; }
    /// Only for a watch that is live.
    ScriptHelper& helper() { return m_helper ? *m_helper : m_helper.emplace(m_watch.folder()); }

    /// The user's latest, or else that of the latest call.
    std::string valueOf(const LineKey& line, const Control& control) const;
    void set(const LineKey& line, const Control& control, const std::string& value);
    /// Gives the program all its own values back.
    void reset();
    /// Without those that a call has refused.
    std::vector<ChangedValue> changes() const;
    bool isChanged(const LineKey& line) const;

    /// Nothing unless the latest move was on that line. Its `move` is 0 until a call has had the value.
    std::optional<MoveEffect> effectOn(const LineKey& line) const;
    /// Why a line's picture may not be what a run with these values would give. It is empty if there is no doubt.
    QString whyStale(const LineKey& line) const;

    bool canHold() const;
    void setHolding(bool holds);

signals:
    void changed();

private:
    void post(const std::function<void(std::vector<Setting>&)>& change);
    void repeatIfIdle();
    void takeStale(const Json& answer);

    LiveCalls& m_calls;
    Watch& m_watch;
    std::optional<ScriptHelper> m_helper;
    /// Nothing stands for the program's own value.
    std::map<ControlKey, std::optional<std::string>> m_chosen;
    std::optional<LineKey> m_movedLine;
    std::uint64_t m_move = 0;
    std::optional<CardKey> m_repeatedFor;
    std::map<LineKey, QString> m_stale;
    /// It gives the program a moment to call the line itself.
    QTimer m_idleCheck;
};

/// The program's own value, as a Setting would have it.
std::string ownValueOf(const Control& control);
std::string numbersText(const std::vector<double>& numbers);

} // namespace umatscope
