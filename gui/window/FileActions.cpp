#include "gui/window/FileActions.h"

#include "gui/files/ImageReader.h"
#include "gui/files/ImageWriter.h"
#include "gui/headless/OutputPlan.h"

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
    QMenu* samples = menu->addMenu("Open sa&mple");
    for (const QFileInfo& sample : QDir(":/samples").entryInfoList(imageNamePatterns()))
        samples->addAction(sample.fileName(), this, [this, sample] { m_workbench.open(sample.filePath()); });
    menu->addSeparator();
    menu->addAction("&Save result as…", QKeySequence("Ctrl+S"), this, &FileActions::chooseResultName);
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), m_window, &QWidget::close);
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
    if (document.empty()) {
        emit failed("There is no result to save yet.");
        return;
    }
    const QString extension = extensionFor(document.source.depth());
    QFileDialog dialog(m_window, "Save the result", m_settings.lastFolder);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilter("PNG, TIFF, PGM or PPM, by the name's ending (*.png *.tif *.tiff *.pgm *.ppm)");
    dialog.setDefaultSuffix(extension);
    dialog.selectFile(QFileInfo(document.title()).completeBaseName() + "-threshold." + extension);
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
        emit failed("Nothing was saved, since the current settings have no result.");
        return;
    }
    if (isSameFile(path, m_workbench.document().path)) {
        emit failed("The open image is never overwritten. Choose another name than " + path + ".");
        return;
    }
    // Unlike a slider move, a save is never superseded by the next one.
    m_saver.wait();
    m_saver.start([this, path, picture = m_workbench.outcome().picture](const std::stop_token&) {
        try {
            writeImage(picture, path);
            m_saver.deliver([this, path] { emit done("Saved " + path); });
        } catch (const std::exception& exception) {
            m_saver.deliver([this, failure = Failure::from(exception)] { emit failed(failure.message); });
        }
        return nullptr;
    });
}

} // namespace umatscope
