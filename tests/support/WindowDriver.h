#pragma once

#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/platform/Error.h"
#include "gui/image/view/ViewPanel.h"
#include "gui/window/MainWindow.h"
#include "tests/support/Fixtures.h"

namespace umatscope::test {

/// Handles events until `condition` holds. Throws after two minutes.
void waitUntil(const std::function<bool()>& condition);

/// By accessible name or object name. Throws if there is none.
template <class Widget>
Widget& findIn(const QWidget& window, const QString& name) {
    for (Widget* widget : window.findChildren<Widget*>()) {
        if (widget->accessibleName() == name || widget->objectName() == name)
            return *widget;
    }
    throw Error("the window has no " + name.toStdString());
}

/// The real window, used through key and mouse events. Its cache and settings lie in `scratch`.
class WindowDriver {
public:
    explicit WindowDriver(const Scratch& scratch, const Recipe& recipe = {}, QSize size = {1280, 720});

    MainWindow& window() { return m_window; }
    Workbench& workbench() { return m_window.workbench(); }
    const Report& report() { return workbench().report(); }
    /// As the latest run used them.
    ThresholdParams params() { return thresholdParamsOf(report().selection()); }
    LaunchConfig launch() { return launchChoiceOf(report().selection()).over({}); }
    /// The result that shows, downloaded.
    Image picture();
    ViewPanel& view() { return find<ViewPanel>("Image"); }

    template <class Widget>
    Widget& find(const QString& name) {
        return findIn<Widget>(m_window, name);
    }

    // Each of these also waits until the window has settled.
    void open(const QString& path);
    void press(const QKeySequence& keys);
    void type(const QString& control, const QString& text);
    void choose(const QString& comboBox, const QString& item);
    void chooseMethod(const QString& method);
    /// Takes a step from the "+" behind a card.
    void addStep(const QString& title, const QString& card);
    void click(const QString& button);
    void trigger(const QString& menuItem);
    void settle();

    /// Starts to save, as the file dialog's OK does.
    void save(const QString& path);

    QString label(const QString& name);
    QString facts(const QString& name);
    QString banner();
    /// Why the program was compiled or reused, in the engine's words.
    QString reason();
    /// The lines of a card under its title.
    QString card(const QString& title);

    /// The colour on screen at the centre of each image pixel, as an RGB image. The view must be enlarged.
    Image shownPixels();

    /// Whether the result equals the host version of what the controls say.
    bool matchesHost();

private:
    Storage m_storage;
    MainWindow m_window;
};

/// A grey u8 image as the RGB that a screen shows for it.
Image asRgb(const Image& grey);

/// Presses, moves and releases the left button.
void drag(QWidget& widget, QPoint from, QPoint to);

} // namespace umatscope::test
