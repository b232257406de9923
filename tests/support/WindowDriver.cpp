#include "tests/support/WindowDriver.h"

#include "engine/userkernel/UserKernelRun.h"
#include "gui/look/Banner.h"
#include "gui/look/FactList.h"
#include "tests/support/OpenCv.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTest>

namespace umatscope::test {

void waitUntil(const std::function<bool()>& condition) {
    const QDeadlineTimer deadline(120'000);
    QTimer heartbeat;
    heartbeat.start(10);
    QCoreApplication::processEvents();
    while (!condition()) {
        if (deadline.hasExpired())
            throw Error("the window did not reach the expected state");
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

WindowDriver::WindowDriver(const Scratch& scratch, const Recipe& recipe, QSize size)
    : m_storage(scratch.storage()), m_window(recipe, scratch.storage(), scratch.path("settings.json")) {
    if (size.isValid())
        m_window.resize(size);
    m_window.show();
    m_window.activateWindow();
    waitUntil([this] { return m_window.isActiveWindow(); });
}

void WindowDriver::open(const QString& path) {
    m_window.open(path.toStdString());
    settle();
}

void WindowDriver::press(const QKeySequence& keys) {
    QWidget* focused = QApplication::focusWidget();
    QTest::keySequence(focused != nullptr ? focused : &m_window, keys);
    settle();
}

void WindowDriver::type(const QString& control, const QString& text) {
    auto* field = &find<QWidget>(control + " value");
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
    settle();
}

void WindowDriver::choose(const QString& comboBox, const QString& item) {
    auto& box = find<QComboBox>(comboBox);
    const int index = box.findText(item, Qt::MatchContains);
    if (index < 0)
        throw Error("there is no item " + item.toStdString());
    box.setCurrentIndex(index);
    emit box.activated(index);
    emit box.textActivated(box.itemText(index));
    settle();
}

void WindowDriver::chooseMethod(const QString& method) {
    for (QAction* action : find<QPushButton>("Method").menu()->findChildren<QAction*>()) {
        if (action->isCheckable() && action->text().contains(method)) {
            action->trigger();
            settle();
            return;
        }
    }
    throw Error("there is no method " + method.toStdString());
}

void WindowDriver::addStep(const QString& title, const QString& card) {
    click("Add a step after " + card);
    settle();
    QWidget* offer = QApplication::activePopupWidget();
    if (offer == nullptr)
        throw Error("nothing is offered after " + card.toStdString());
    auto& search = findIn<QLineEdit>(*offer, "Search the steps");
    QTest::keyClicks(&search, title);
    QTest::keyClick(&search, Qt::Key_Return);
    settle();
}

void WindowDriver::click(const QString& button) {
    for (QAbstractButton* candidate : m_window.findChildren<QAbstractButton*>()) {
        if (candidate->isVisible() &&
            (candidate->text().remove('&') == button || candidate->accessibleName() == button)) {
            QTest::mouseClick(candidate, Qt::LeftButton, {}, {8, candidate->height() / 2});
            settle();
            return;
        }
    }
    throw Error("no button shows " + button.toStdString());
}

void WindowDriver::trigger(const QString& menuItem) {
    for (QAction* action : m_window.findChildren<QAction*>()) {
        if (action->text().remove('&') == menuItem) {
            action->trigger();
            settle();
            return;
        }
    }
    throw Error("there is no menu item " + menuItem.toStdString());
}

void WindowDriver::settle() {
    waitUntil([this] {
        return workbench().isSettled() && !workbench().worker().hasUrgentWork() && !m_window.files().folder().isBusy();
    });
    QCoreApplication::processEvents();
}

void WindowDriver::save(const QString& path) {
    Saver& saver = m_window.files().saver();
    saver.save(saver.order().value(), path.toStdString());
}

Image WindowDriver::picture() {
    std::optional<Image> result;
    workbench().worker().post({[&result](Engine& engine) {
        return [&result, image = engine.shown ? engine.shown->download() : Image()] { result = image; };
    }});
    waitUntil([&] { return result.has_value(); });
    return *result;
}

QString WindowDriver::label(const QString& name) {
    return find<QLabel>(name).text();
}

QString WindowDriver::facts(const QString& name) {
    return find<FactList>(name).text();
}

QString WindowDriver::banner() {
    return find<Banner>("Messages").text();
}

QString WindowDriver::reason() {
    return find<QLabel>("reason").accessibleDescription();
}

QString WindowDriver::card(const QString& title) {
    return find<QWidget>(title + " card").accessibleDescription();
}

Image WindowDriver::shownPixels() {
    settle();
    ViewPanel& panel = view();
    const QImage screen = panel.grab().toImage();
    const QSize size = panel.viewport().imageSize();
    Image shown({size.width(), size.height(), 3, Depth::U8});
    for (int y = 0; y < size.height(); ++y) {
        std::uint8_t* out = shown.row<std::uint8_t>(y).data();
        for (int x = 0; x < size.width(); ++x) {
            const QPointF at = panel.positionOf({x, y}) * screen.devicePixelRatio();
            const QRgb colour = screen.pixel(qFloor(at.x()), qFloor(at.y()));
            for (const int level : {qRed(colour), qGreen(colour), qBlue(colour)})
                *out++ = static_cast<std::uint8_t>(level);
        }
    }
    return shown;
}

bool WindowDriver::matchesHost() {
    if (workbench().runs().isStale())
        return false;
    Engine engine(m_storage);
    Evaluation onHost =
        engine.evaluator.evaluate({workbench().document().source, withBuiltIn(workbench().chain()), "host"});
    const auto& [operation, values, isOn, isOpen] = onHost.report().selector().step;
    return operation->countWrong(onHost.picturesOnHost(ViewMode::Result)[Picture::Prepared], values, picture()) == 0;
}

Image asRgb(const Image& grey) {
    cv::Mat rgb;
    cv::cvtColor(toMat(grey), rgb, cv::COLOR_GRAY2RGB);
    return fromMat(rgb);
}

void drag(QWidget& widget, QPoint from, QPoint to) {
    QTest::mousePress(&widget, Qt::LeftButton, {}, from);
    for (const QPoint point : {(from + to) / 2, to}) {
        QMouseEvent move(QEvent::MouseMove, point, widget.mapToGlobal(point), Qt::NoButton, Qt::LeftButton, {});
        QApplication::sendEvent(&widget, &move);
    }
    QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

} // namespace umatscope::test
