#include "gui/window/FileActions.h"

#include "engine/files/ImageWriter.h"
#include "gui/model/Files.h"
#include "gui/support/Format.h"
#include "gui/window/WatchWindow.h"

#include <QFileDialog>
#include <QMenu>

namespace umatscope {

FileActions::FileActions(Workbench& workbench, Settings& settings, QWidget* window)
    : m_workbench(workbench), m_settings(settings), m_window(window) {
    connect(&workbench, &Workbench::documentChanged, this, [this] {
        // The settings are text, so they cannot hold a name that is none.
        if (const Document& document = m_workbench.document();
            document.isFile() && toPath(pathText(document.path)) == document.path)
            m_settings.addRecent(pathText(document.path));
    });
    connect(
        &workbench, &Workbench::documentChanged, this,
        [this] {
            if (m_savesOnceOpen)
                chooseResultName();
        },
        Qt::QueuedConnection);
    connect(&workbench, &Workbench::openFailed, this, [this] { m_savesOnceOpen = false; });
    connect(&m_saver, &Saver::ended, this, [this](const Path& path, bool saved) {
        if (saved)
            m_resultFolder = pathText(path.parent_path());
    });
}

QAction* FileActions::fill(QMenu* menu) {
    menu->addAction("&Open…", QKeySequence("Ctrl+O"), this, &FileActions::chooseImage);
    QMenu* recent = menu->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(recent); });
    QMenu* samples = menu->addMenu("Open sa&mple");
    for (const QFileInfo& sample : QDir(":/samples").entryInfoList(imageNamePatterns()))
        samples->addAction(sample.fileName(), this, [this, sample] { m_workbench.open(toPath(sample.filePath())); });
    menu->addAction("Re&load", QKeySequence("F5"), &m_workbench, &Workbench::reload);
    menu->addSeparator();
    menu->addAction("&Next file in folder", QKeySequence("Alt+Right"), this, [this] { m_folder.step(1); });
    menu->addAction("&Previous file in folder", QKeySequence("Alt+Left"), this, [this] { m_folder.step(-1); });
    menu->addAction("Next pa&ge", QKeySequence("Ctrl+PgDown"), this, [this] { stepThroughPages(1); });
    menu->addAction("Pre&vious page", QKeySequence("Ctrl+PgUp"), this, [this] { stepThroughPages(-1); });
    menu->addSeparator();
    menu->addAction("&Save result as…", QKeySequence("Ctrl+S"), this, &FileActions::chooseResultName);
    QAction* endOfSaving = menu->addSeparator();
    menu->addAction("&Watch a program…", QKeySequence("Ctrl+Shift+W"), this,
                    [this] { WatchWindow::askForProgram(m_window, {}); });
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), m_window, &QWidget::close);
    return endOfSaving;
}

void FileActions::open(const Path& path) {
    try {
        if (looksLikeRecord(path))
            WatchWindow::open(Watch::ofRecord(path));
        else
            m_workbench.open(path);
    } catch (const Error& error) {
        m_workbench.messages().refuse(error.what());
    }
}

void FileActions::fillRecent(QMenu* menu) {
    menu->clear();
    for (const QString& path : std::as_const(m_settings.recentFiles))
        menu->addAction(QString(path).replace('&', "&&").replace('\t', ' '), this,
                        [this, path] { m_workbench.open(toPath(path)); });
    if (menu->isEmpty())
        menu->addAction("No files yet")->setEnabled(false);
}

void FileActions::stepThroughPages(int step) {
    m_workbench.edit(
        [&](Recipe& recipe) { recipe.page = std::clamp(recipe.page + step, 1, m_workbench.document().decoded.pages); });
}

void FileActions::chooseImage() {
    const QString patterns = imageNamePatterns().join(' ');
    const QString path = QFileDialog::getOpenFileName(
        m_window, "Open", m_settings.lastFolder,
        "Images (" + patterns +
            ");;Records of watched programs (*.jsonl);;Captured launches (*.umscapture);;All files (*)");
    if (!path.isEmpty())
        open(toPath(path));
}

void FileActions::chooseResultName() {
    m_savesOnceOpen = m_workbench.isOpening();
    if (m_savesOnceOpen)
        return;
    const Document& document = m_workbench.document();
    const std::optional<Saver::Order> order = m_saver.order();
    if (!order) {
        m_workbench.messages().refuse("There is no result to save.");
        return;
    }

    QFileDialog dialog(m_window, "Save the result", m_resultFolder.isEmpty() ? m_settings.lastFolder : m_resultFolder);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilter("PNG, TIFF, PGM or PPM, by the name's ending (*.png *.tif *.tiff *.pgm *.ppm)");
    const Report& report = m_workbench.report();
    const std::string extension(
        extensionFor((report.steps.empty() ? document.shape() : report.steps.back().shape).depth));
    dialog.setDefaultSuffix(qs(extension));
    dialog.selectFile(pathText(document.resultName().replace_extension(extension)));
    if (dialog.exec() == QDialog::Accepted)
        m_saver.save(*order, toPath(dialog.selectedFiles().first()));
}

} // namespace umatscope
