#pragma once

#include "gui/program/ProgramPanel.h"
#include "tests/support/WindowDriver.h"

namespace umatscope::test {

/// The real window while it watches a program, which is stopped at the end.
class LiveWindow : public WindowDriver {
public:
    LiveWindow(const Scratch& scratch, const QStringList& command);
    LiveWindow(const LiveWindow&) = delete;
    LiveWindow& operator=(const LiveWindow&) = delete;
    ~LiveWindow();

    ProgramPanel& panel() { return window().desk().program(); }
    LiveProgram& live() { return *panel().live(); }

    /// Waits until the first line that calls such a function has its picture and its controls, and selects it.
    void select(const std::string& function);
    /// That of the selected call. It is null if there is none.
    std::shared_ptr<const CallView> pictures();
    /// Waits until the selected call's count, share or mean has that value.
    void awaitMeasure(double value);
    /// Waits until a label of that name holds the text.
    void awaitLabel(const QString& name, const QString& text);
    /// Opens the dialog that writes the values back, and gives its preview.
    QString preview();
};

} // namespace umatscope::test
