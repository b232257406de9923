#include "gui/window/actions/HelpActions.h"

#include "gui/window/DeviceCheckDialog.h"
#include "gui/window/manual/Manual.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFile>
#include <QMainWindow>
#include <QMenuBar>
#include <QPointer>
#include <QScreen>
#include <QTextBrowser>

namespace umatscope {
namespace {

QString shortcutRow(const QString& keys, const QString& meaning) {
    return "<tr><td><b>" + keys.toHtmlEscaped() + "</b></td><td>" + meaning.toHtmlEscaped() + "</td></tr>";
}

QString headingRow(const QString& title) {
    return "<tr><td colspan=2><h3>" + title + "</h3></td></tr>";
}

QString shortcutsHtml(const QMainWindow& window) {
    QString rows = headingRow("Sliders and image") +
                   shortcutRow("Arrows, Page Up, Page Down", "Move the slider that has the focus") +
                   shortcutRow("Hold Space or O", "Show the original") +
                   shortcutRow("Hold S", "Show what the selected step gives") +
                   shortcutRow("P, comma, full stop", "Play or pause a video or a stack, and step through it") +
                   shortcutRow("Wheel", "Zoom at the cursor") + shortcutRow("Drag", "Pan") +
                   shortcutRow("Shift and drag", "Mark a region. Shift and a click clears it") +
                   shortcutRow("Double click", "Switch between fit and 1:1") +
                   shortcutRow("Esc", "Dismiss messages, and leave full screen");
    for (const QAction* title : window.menuBar()->actions()) {
        QString ofMenu;
        for (const QAction* action : title->menu()->actions()) {
            if (!action->shortcut().isEmpty())
                ofMenu += shortcutRow(action->shortcut().toString(QKeySequence::NativeText), action->iconText());
        }
        if (!ofMenu.isEmpty())
            rows += headingRow(title->iconText()) + ofMenu;
    }
    return "<table cellspacing=0 cellpadding=3>" + rows + "</table>";
}

QString aboutHtml() {
    QFile credits(":/samples/CREDITS.md");
    return "<h1>UMatScope " UMATSCOPE_VERSION
           "</h1><p>Thresholds images on an OpenCL device, and shows what each run cost "
           "and why. It is free software under the MIT licence.</p><h2>Sample images</h2>" +
           Qt::convertFromPlainText(credits.open(QIODevice::ReadOnly) ? credits.readAll() : "", Qt::WhiteSpaceNormal);
}

void openDialog(QWidget* window, const QString& title, QWidget* page, QSize size) {
    auto* dialog = new QDialog(window);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::close);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(page);
    layout->addWidget(buttons);
    dialog->resize(size.boundedTo(window->screen()->availableSize() * 0.9));
    dialog->show();
}

QTextBrowser* openPage(QWidget* window, const QString& title) {
    auto* page = new QTextBrowser;
    page->setAccessibleName(title);
    openDialog(window, title, page, {560, 560});
    return page;
}

} // namespace

void addHelpActions(QMenu* menu, QMainWindow* window) {
    menu->addAction("&Manual", window, [window] { openDialog(window, "Manual", new Manual, {1000, 640}); });
    menu->addAction("&Shortcuts", QKeySequence("F1"), window,
                    [window] { openPage(window, "Shortcuts")->setHtml(shortcutsHtml(*window)); });
    menu->addAction("&Check the devices…", window, [window, dialog = QPointer<QDialog>()]() mutable {
        if (dialog == nullptr)
            dialog = new DeviceCheckDialog(window);
        dialog->show();
        dialog->raise();
    });
    menu->addAction("&About", window, [window] { openPage(window, "About UMatScope")->setHtml(aboutHtml()); });
}

} // namespace umatscope
