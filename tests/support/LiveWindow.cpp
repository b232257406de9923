#include "tests/support/LiveWindow.h"
#include "tests/support/Watching.h"

#include <QLabel>
#include <QPlainTextEdit>

#include <QDialog>
#include <cmath>

namespace umatscope::test {

LiveWindow::LiveWindow(const Scratch& scratch, const QStringList& command) : WindowDriver(scratch) {
    WatchOrder order = orderOf(command, scratch.path());
    order.skipsTrials = true;
    panel().adopt(Watch::start(order));
}

LiveWindow::~LiveWindow() {
    panel().watch()->stop();
}

void LiveWindow::select(const std::string& function) {
    Inspection& inspection = *panel().inspection();
    waitUntil([&] {
        const auto& lines = inspection.profile().lines();
        const auto line = std::ranges::find(lines, function, &Line::function);
        if (line == lines.end() || live().calls.find(LineKey::of(*line)) == nullptr)
            return false;
        inspection.selectLine(*line);
        return true;
    });
    waitUntil([&] { return pictures() != nullptr; });
}

std::shared_ptr<const CallView> LiveWindow::pictures() {
    const Moment* moment = live().calls.shown();
    return moment != nullptr ? moment->view.lock() : nullptr;
}

void LiveWindow::awaitMeasure(double value) {
    waitUntil([&] { return pictures() && std::abs(live().calls.shown()->measure.value - value) < 1e-9; });
}

void LiveWindow::awaitLabel(const QString& name, const QString& text) {
    waitUntil([&] { return label(name).contains(text); });
}

QString LiveWindow::preview() {
    click("Write back");
    waitUntil([&] { return !window().findChildren<QDialog*>().isEmpty(); });
    return find<QPlainTextEdit>("Changed lines").toPlainText();
}

} // namespace umatscope::test
