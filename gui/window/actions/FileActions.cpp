#include "gui/window/actions/FileActions.h"

#include "engine/files/ImageWriter.h"
#include "engine/files/video/Video.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/core/files/LargeSamples.h"
#include "gui/image/files/FolderDialog.h"
#include "gui/image/files/InfoDialog.h"
#include "gui/image/files/SaveChoices.h"
#include "gui/look/Label.h"
#include "gui/program/ProgramPanel.h"
#include "gui/window/Models.h"

#include <QFileDialog>
#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>
#include <QProgressBar>
#include <QProgressDialog>

namespace umatscope {

FileActions::FileActions(Workbench& workbench, Settings& settings, ProgramPanel& program, QWidget* window)
    : m_workbench(workbench), m_settings(settings), m_program(program), m_window(window) {
    connect(&workbench, &Workbench::documentChanged, this, [this] {
        // The settings are text, so they cannot hold a name that is none.
        if (const Document& document = m_workbench.document();
            document.isFile() && toPath(pathText(document.path)) == document.path)
            m_settings.addRecent(pathText(document.path));
        if (std::exchange(m_imageFolder, m_workbench.besideImage()) != m_workbench.besideImage())
            m_resultFolder.clear();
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
            m_resultFolder = path.parent_path();
    });
}

QAction* FileActions::fill(QMenu* menu) {
    menu->addAction("&Open…", QKeySequence("Ctrl+O"), this, &FileActions::chooseImage);
    QMenu* recent = menu->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecent(recent); });
    fillSamples(menu->addMenu("Open sa&mple"));
    QMenu* cameras = menu->addMenu("Open &camera");
    connect(cameras, &QMenu::aboutToShow, this, [this, cameras] { fillCameras(cameras); });
    menu->addAction("Re&load", QKeySequence("F5"), &m_workbench, &Workbench::reload);
    menu->addAction("Image in&fo…", QKeySequence("Ctrl+I"), this, [this] {
        if (!m_workbench.document().empty())
            (new InfoDialog(m_workbench, m_window))->show();
    });
    menu->addSeparator();
    menu->addAction("&Next file in folder", QKeySequence("Alt+Right"), this, [this] { m_folder.step(1); });
    menu->addAction("&Previous file in folder", QKeySequence("Alt+Left"), this, [this] { m_folder.step(-1); });
    for (const auto& [text, keys, step] : {std::tuple{"Ne&xt ", "Ctrl+PgDown", 1}, {"Pre&vious ", "Ctrl+PgUp", -1}}) {
        QAction* action = menu->addAction(QString(text) + "page", QKeySequence(keys), this,
                                          [this, by = step] { stepThroughPages(by); });
        connect(&m_workbench, &Workbench::documentChanged, action,
                [this, action, start = QString(text)] { action->setText(start + m_workbench.document().pageNoun()); });
    }
    menu->addSeparator();
    menu->addAction("&Save result as…", QKeySequence("Ctrl+S"), this, &FileActions::chooseResultName);
    offerForImagesOnly(
        menu->addAction("Apply to a fol&der…", QKeySequence("Ctrl+Shift+S"), this, &FileActions::chooseFolder),
        m_workbench);
    QAction* endOfSaving = menu->addSeparator();
    menu->addAction("&Watch a program…", QKeySequence("Ctrl+Shift+W"), this, [this] { m_program.askForProgram(); });
    menu->addSeparator();
    menu->addAction("&Quit", m_window, &QWidget::close)->setShortcuts({{"Ctrl+Q"}, {"Ctrl+W"}});
    return endOfSaving;
}

void FileActions::open(const Path& path) {
    try {
        if (isOfWatch(path))
            m_program.openRecord(path);
        else
            m_workbench.open(path);
    } catch (const Error& error) {
        m_workbench.messages().refuse(error.what());
    }
}

void FileActions::fillSamples(QMenu* menu) {
    for (const QFileInfo& sample : QDir(":/samples").entryInfoList(imageNamePatterns()))
        menu->addAction(sample.fileName(), this, [this, sample] { m_workbench.open(toPath(sample.filePath())); });
    menu->addSeparator();
    menu->addAction("&Moving cells", this, [this] { m_workbench.open(movingSample); });
    for (const LargeSample& sample : largeSamples) {
        const QString text = QString("Cells, %L1 megapixels").arg(sample.megapixels);
        QAction* action = menu->addAction(text, this, [this, sample] { m_workbench.open(sample.path()); });
        connect(menu, &QMenu::aboutToShow, action, [action, text, sample] {
            action->setEnabled(sample.fits());
            action->setText(action->isEnabled() ? text : text + " (not enough free memory)");
        });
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

void FileActions::fillCameras(QMenu* menu) {
    menu->clear();
    for (const CameraInfo& camera : availableCameras())
        menu->addAction(shortened(qs(camera.name).simplified(), 60).replace('&', "&&"), this,
                        [this, camera] { m_workbench.open("camera:" + std::to_string(camera.number)); });
    if (menu->isEmpty())
        menu->addAction("No camera was found")->setEnabled(false);
}

void FileActions::chooseCurveName() {
    const Path input = m_workbench.document().path;
    const QString path = QFileDialog::getSaveFileName(
        m_window, "Save the curve", m_workbench.besideImage(input.stem() += "-curve.csv"), "CSV (*.csv)");
    if (!path.isEmpty())
        startBatch({.input = input, .replaces = true, .table = toPath(path), .isCurve = true});
}

void FileActions::stepThroughPages(int step) {
    if (m_workbench.document().decoded.isLive)
        return;
    m_workbench.edit(
        [&](Recipe& recipe) { recipe.page = std::clamp(recipe.page + step, 1, m_workbench.document().decoded.pages); });
}

void FileActions::chooseImage() {
    const QString patterns = (imageNamePatterns() + videoNamePatterns()).join(' ');
    const QString path =
        QFileDialog::getOpenFileName(m_window, "Open", m_workbench.besideImage(),
                                     "Images, videos, kernels, recipes and records (" + patterns +
                                         " *.cl *.json *.jsonl *.umssnapshot *.umscapture);;All files (*)");
    if (!path.isEmpty())
        emit chosen(toPath(path));
}

void FileActions::chooseResultName() {
    m_savesOnceOpen = m_workbench.isOpening();
    if (m_savesOnceOpen)
        return;
    const Document document = m_workbench.document();
    const Recipe recipe = m_workbench.recipe();
    std::optional<Saver::Order> order = m_saver.order();
    if (!order) {
        m_workbench.messages().refuse("There is no result to save.");
        return;
    }

    QFileDialog dialog(m_window, "Save the result",
                       m_resultFolder.empty() ? m_workbench.besideImage() : pathText(m_resultFolder));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontUseNativeDialog);
    dialog.setNameFilter("The name's ending gives the format (*.png *.tif *.tiff *.pgm *.ppm *.pbm *.mkv *.mp4)");
    auto* choices = new SaveChoices(
        recipe.chain,
        document.decoded.pages > 1 && !document.path.empty() ? QString("This ") + document.pageNoun() : "", m_saveBits,
        document.pageNoun());
    auto* grid = qobject_cast<QGridLayout*>(dialog.layout());
    grid->addWidget(new Label("Save:"), grid->rowCount(), 0);
    grid->addWidget(choices, grid->rowCount() - 1, 1);

    const Report& report = m_workbench.report();
    const Depth depth = (report.steps.empty() ? document.shape() : report.steps.back().gave.shape).depth;
    auto* field = dialog.findChild<QLineEdit*>("fileNameEdit");
    const auto suggestName = [&] {
        Path name = document.resultName(choices->wantsAllPages());
        if (extensionFor(depth) == "tif")
            name.replace_extension("tif");
        dialog.setDefaultSuffix(qs(extensionOf(name)));
        if (!field->isModified())
            field->setText(pathText(name));
    };
    connect(choices, &SaveChoices::changed, &dialog, suggestName);
    suggestName();
    field->selectAll();
    if (dialog.exec() != QDialog::Accepted)
        return;
    const Path path = toPath(dialog.selectedFiles().first());
    order->form.bits = m_saveBits = choices->bits();
    if (choices->wantsAllPages() || (isSavedVideoFormat(extensionOf(path)) && document.decoded.pages > 1))
        startBatch({.input = document.path,
                    .output = path,
                    .wholeStack = choices->wantsWholeStack(),
                    .bits = choices->bits(),
                    .replaces = true});
    else
        m_saver.save(*order, path);
}

void FileActions::save(Product product, const Path& path, bool allPages) {
    if (allPages)
        startBatch({.input = m_workbench.document().path, .output = path, .replaces = true, .product = product});
    else if (const std::optional<Saver::Order> order = m_saver.order(product))
        m_saver.save(*order, path);
    else
        m_workbench.messages().reportLoss("Nothing was saved, since the current settings have no result.");
}

void FileActions::chooseFolder() {
    if (FolderDialog dialog(m_workbench.recipe(), m_workbench.document(), m_folderBits, m_window);
        dialog.exec() == QDialog::Accepted) {
        m_folderBits = dialog.order().bits;
        startBatch(dialog.order());
    }
}

void FileActions::startBatch(const JobOrder& order) {
    auto progress = std::make_unique<QProgressDialog>(m_window);
    BatchJob* job = nullptr;
    try {
        if (FilePlan plan = m_workbench.filePlan(); !order.isFolder()) {
            plan.writesImage(order.output);
            plan.writesData(order.table, order.isCurve ? "the curve" : "the table of objects", DataFile::Table);
        }
        const int steps =
            order.isFolder() ? static_cast<int>(imagesIn(order.input).size()) : m_workbench.document().decoded.pages;
        job = new BatchJob(m_workbench.recipe(), order, steps, m_workbench.cacheFolder(), progress.get());
    } catch (const Error& error) {
        m_workbench.messages().reportLoss(error.what());
        return;
    }
    QProgressDialog* dialog = progress.release();
    dialog->setWindowTitle(order.isFolder() ? "Applying to a folder"
                                            : QString("Running all %1s").arg(m_workbench.document().pageNoun()));
    dialog->setLabel(new Label("Starting"));
    dialog->setMaximum(job->steps());
    dialog->setAutoReset(false);
    dialog->setMinimumWidth(360);
    connect(dialog, &QProgressDialog::canceled, job, &BatchJob::cancel);
    connect(job, &BatchJob::progressed, dialog, [dialog](int done, const QString& activity) {
        dialog->setLabelText(QString("%1 of %2 done: ").arg(done).arg(dialog->maximum()) + activity);
        dialog->findChild<QProgressBar*>()->setValue(done);
    });
    if (order.isCurve)
        connect(job, &BatchJob::pageMeasured, this, &FileActions::pageMeasured);
    connect(job, &BatchJob::noticed, &m_workbench.messages(), &Messages::notify);
    connect(job, &BatchJob::ended, this, [this, dialog](const QString& summary, const QString& problems) {
        m_workbench.messages().confirm(summary);
        if (!problems.isEmpty())
            m_workbench.messages().reportLoss(summary + ".\n" + problems);
        dialog->deleteLater();
    });
    dialog->setWindowModality(Qt::WindowModal);
    dialog->show();
}

} // namespace umatscope
