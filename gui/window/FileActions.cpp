#include "gui/window/FileActions.h"

#include "engine/files/ImageWriter.h"
#include "gui/model/Files.h"
#include "gui/support/Format.h"

#include <QCollator>
#include <QFileDialog>
#include <QMenu>

namespace umatscope {

FileActions::FileActions(Workbench& workbench, Settings& settings, QWidget* window)
    : m_workbench(workbench), m_settings(settings), m_window(window) {
    connect(&workbench, &Workbench::outcomeChanged, this, &FileActions::startWaitingSave);
    connect(&workbench, &Workbench::openFailed, this, &FileActions::startWaitingSave);
    connect(&workbench, &Workbench::documentChanged, this, [this] {
        if (m_workbench.document().isFile())
            m_settings.addRecent(m_workbench.document().path);
    });
}

FileActions::~FileActions() {
    m_saver.wait();
}

void FileActions::fill(QMenu* menu) {
    menu->addAction("&Open…", QKeySequence("Ctrl+O"), this, &FileActions::chooseImage);
    QMenu* recent = menu->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(recent); });
    QMenu* samples = menu->addMenu("Open sa&mple");
    for (const QFileInfo& sample : QDir(":/samples").entryInfoList(imageNamePatterns()))
        samples->addAction(sample.fileName(), this, [this, sample] { m_workbench.open(sample.filePath()); });
    menu->addAction("Re&load", QKeySequence("F5"), &m_workbench, &Workbench::reload);
    menu->addSeparator();
    menu->addAction("&Next file in folder", QKeySequence("Alt+Right"), this, [this] { stepThroughFolder(1); });
    menu->addAction("&Previous file in folder", QKeySequence("Alt+Left"), this, [this] { stepThroughFolder(-1); });
    menu->addAction("Next pa&ge", QKeySequence("Ctrl+PgDown"), this, [this] { stepThroughPages(1); });
    menu->addAction("Pre&vious page", QKeySequence("Ctrl+PgUp"), this, [this] { stepThroughPages(-1); });
    menu->addSeparator();
    menu->addAction("&Save result as…", QKeySequence("Ctrl+S"), this, &FileActions::chooseResultName);
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), m_window, &QWidget::close);
}

void FileActions::fillRecent(QMenu* menu) {
    menu->clear();
    for (const QString& path : std::as_const(m_settings.recentFiles))
        menu->addAction(QString(path).replace('&', "&&").replace('\t', ' '), this,
                        [this, path] { m_workbench.open(path); });
    if (menu->isEmpty())
        menu->addAction("No files yet")->setEnabled(false);
}

void FileActions::stepThroughFolder(int step) {
    const QFileInfo current(m_workbench.askedPath());
    if (current.fileName().isEmpty()) {
        emit m_workbench.refused("This image is in no folder.");
        return;
    }
    QStringList names = current.dir().entryList(imageNamePatterns(), QDir::Files);
    if (!names.contains(current.fileName()))
        names << current.fileName();
    // "scan2" comes before "scan10", as in a file manager. The C locale has no such order.
    QCollator order(QLocale() == QLocale::c() ? QLocale(QLocale::English) : QLocale());
    order.setNumericMode(true);
    std::stable_sort(names.begin(), names.end(), order);
    m_workbench.open(
        current.dir().filePath(names.at((names.indexOf(current.fileName()) + step + names.size()) % names.size())));
}

void FileActions::stepThroughPages(int step) {
    m_workbench.edit(
        [&](Recipe& recipe) { recipe.page = std::clamp(recipe.page + step, 1, m_workbench.document().decoded.pages); });
}

void FileActions::chooseImage() {
    const QString patterns = imageNamePatterns().join(' ');
    const QString path = QFileDialog::getOpenFileName(m_window, "Open an image", m_settings.lastFolder,
                                                      "Images (" + patterns + ");;All files (*)");
    if (!path.isEmpty())
        m_workbench.open(path);
}

void FileActions::chooseResultName() {
    const Document& document = m_workbench.document();
    if (document.empty() || (m_workbench.isSettled() && m_workbench.isStale())) {
        emit m_workbench.refused("There is no result to save.");
        return;
    }

    QFileDialog dialog(m_window, "Save the result", m_resultFolder.isEmpty() ? m_settings.lastFolder : m_resultFolder);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilter("PNG, TIFF, PGM or PPM, by the name's ending (*.png *.tif *.tiff *.pgm *.ppm)");
    dialog.setDefaultSuffix(qs(extensionFor(document.source.depth())));
    dialog.selectFile(document.resultName());
    if (dialog.exec() == QDialog::Accepted)
        saveResult(dialog.selectedFiles().first());
}

void FileActions::saveResult(const QString& path) {
    m_waitingSave = path;
    startWaitingSave();
}

void FileActions::startWaitingSave() {
    if (m_waitingSave.isEmpty() || !m_workbench.isSettled())
        return;
    const QString path = std::exchange(m_waitingSave, {});
    if (m_workbench.isStale() || m_workbench.outcome().picture.empty()) {
        emit m_workbench.refused("Nothing was saved, since the current settings have no result.");
        return;
    }
    if (isSameFile(toPath(path), toPath(m_workbench.document().path))) {
        emit m_workbench.refused("The open image is never overwritten. Choose another name than " + path + ".");
        return;
    }
    // Unlike a slider move, a save is never superseded by the next one.
    m_saver.wait();
    ++m_runningSaves;
    m_saver.start([this, path, picture = m_workbench.outcome().picture](const std::stop_token&) {
        std::optional<Failure> failure;
        try {
            writeImage(picture, toPath(path));
        } catch (const std::exception& exception) {
            failure = Failure::from(exception);
        }
        m_saver.deliver([this, path, failure] { finishSave(path, failure); });
        return nullptr;
    });
}

void FileActions::finishSave(const QString& path, const std::optional<Failure>& failure) {
    --m_runningSaves;
    if (failure) {
        emit m_workbench.refused(failure->message);
        return;
    }
    m_resultFolder = QFileInfo(path).absolutePath();
    emit m_workbench.confirmed("Saved " + path);
    emit saved();
}

} // namespace umatscope
