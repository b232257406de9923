#include "gui/program/ProgramPanel.h"

#include "engine/base/Files.h"
#include "engine/files/FilePlan.h"
#include "engine/files/ImageWriter.h"
#include "engine/platform/Error.h"
#include "engine/watch/snapshot/SnapshotFile.h"
#include "gui/core/Failure.h"
#include "gui/core/Format.h"
#include "gui/core/text/WatchText.h"
#include "gui/image/view/ImageView.h"
#include "gui/look/Banner.h"
#include "gui/look/Theme.h"
#include "gui/program/FindingList.h"
#include "gui/program/FrameChart.h"
#include "gui/program/ProgramPages.h"
#include "gui/program/WatchBar.h"
#include "gui/program/WatchDialog.h"
#include "gui/program/calls/CallPanel.h"
#include "gui/program/calls/CallStrip.h"
#include "gui/program/live/CallControls.h"
#include "gui/program/live/MeasureBar.h"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QShortcut>
#include <QStatusBar>

namespace umatscope {

ProgramPanel::ProgramPanel() : m_banner(new Banner), m_content(makeOffer()) {
    QVBoxLayout* column = makeColumn(this, 0);
    column->addWidget(m_banner);
    column->addWidget(m_content, 1);
}

ProgramPanel::~ProgramPanel() {
    // The panels refer to the watch, and a save reads its record.
    delete m_content;
    m_saving.wait();
}

QWidget* ProgramPanel::makeOffer() {
    auto* offer = new QWidget;
    offer->setAutoFillBackground(true);
    offer->setBackgroundRole(QPalette::Dark);
    Label* title = Label::heading("Put sliders on your own OpenCV program");
    title->setFont(fontOf(TypeSize::Verdict, true));
    QVBoxLayout* column = makeColumn(offer, 14);
    column->addStretch(2);
    column->addWidget(title, 0, Qt::AlignHCenter);
    column->addWidget(
        Label::quiet(
            "Each call gets its picture, its sliders, its time and what to change. The program stays as it is."),
        0, Qt::AlignHCenter);
    column->addLayout(makeRow({nullptr, makeButton("Watch a program…", "Ctrl+Shift+W", [this] { askForProgram(); }),
                               makeButton("Open a record…", "Open the record or the snapshot of an earlier run.",
                                          [this] {
                                              if (const QString path = QFileDialog::getOpenFileName(
                                                      this, "Open a record", pathText(m_dialogFolder),
                                                      "Watched programs (*.jsonl *.umssnapshot);;All files (*)");
                                                  !path.isEmpty())
                                                  QTimer::singleShot(0, this,
                                                                     [this, path] { openRecord(toPath(path)); });
                                          }),
                               nullptr}));
    column->addStretch(3);
    setFocusProxy(offer->findChild<QPushButton*>());
    return offer;
}

void ProgramPanel::openRecord(const Path& path) {
    try {
        adopt(Watch::ofRecord(path));
        m_dialogFolder = wholePath(path).parent_path();
    } catch (const Error& error) {
        m_banner->showError(sentence(error.what()));
        emit wantsAttention();
    }
}

void ProgramPanel::askForProgram() {
    auto* dialog = new WatchDialog(m_watch ? m_watch->state().order : WatchOrder(), window());
    connect(dialog, &QDialog::rejected, dialog, &QObject::deleteLater);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        try {
            adopt(Watch::start(dialog->order()));
            dialog->deleteLater();
        } catch (const Error& error) {
            QMessageBox::warning(dialog, "Watch a program", asRichText(sentence(error.what())));
            dialog->open();
        }
    });
    dialog->open();
}

void ProgramPanel::adopt(std::unique_ptr<Watch> watch, std::shared_ptr<const RunBefore> before) {
    using Page = ProgramPages::Page;
    m_dialogFolder = watch->state().order.workingFolder;
    const bool hasPictures =
        watch->snapshot().frame > 0 || (watch->isLive() && (!before || m_pages->page() == Page::Picture));
    const Page page = hasPictures                                              ? Page::Picture
                      : m_pages != nullptr && m_pages->page() != Page::Picture ? m_pages->page()
                                                                               : Page::Lines;
    delete m_content;
    m_banner->forget();
    m_saving.wait();
    m_live.reset();
    m_inspection = std::make_unique<Inspection>(*watch, std::move(before));
    m_watch = std::move(watch);
    m_live = std::make_unique<LiveProgram>(*m_inspection);

    m_bar = new WatchBar(*m_inspection);
    m_pages = new ProgramPages(*m_inspection, m_live->values);
    m_pages->open(page);
    auto* call = new CallPanel(*m_inspection);
    m_content = new QWidget;
    auto* grid = new QGridLayout(m_content);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(makeOverview(), 0, 0);
    grid->addWidget(makeRule(Qt::Vertical), 0, 1);
    grid->addWidget(m_pages, 0, 2);
    grid->addWidget(stacked({makeRule(Qt::Horizontal), new CallStrip(m_live->values)}, nullptr), 1, 0, 1, 3);
    grid->addWidget(makeRule(Qt::Vertical), 0, 3, 2, 1);
    grid->addWidget(sideColumn(call, 276), 0, 4, 2, 1);
    grid->setRowStretch(0, 1);
    grid->setColumnStretch(2, 1);
    qobject_cast<QBoxLayout*>(layout())->addWidget(m_content, 1);
    m_content->show();
    for (QAction* action : std::as_const(m_actions))
        action->setEnabled(true);
    emit wantsAttention();
    emit titleChanged();
    emit changed();
    setFocus();
    connect(m_inspection.get(), &Inspection::changed, this, &ProgramPanel::changed);

    connect(m_watch.get(), &Watch::changed, this, &ProgramPanel::titleChanged);
    connect(m_watch.get(), &Watch::noticed, m_banner, &Banner::addNotice);
    connect(m_watch.get(), &Watch::failed, m_banner,
            [this](const QString& text) { m_banner->showError(sentence(text)); });
    connect(m_watch.get(), &Watch::captured, this, &ProgramPanel::captured);
    // Later, since the panels that ask are replaced.
    connect(call, &CallPanel::captureWanted, this, &ProgramPanel::askForCapture, Qt::QueuedConnection);
    connect(m_bar, &WatchBar::startWanted, this,
            [this](const WatchOrder& order) { QTimer::singleShot(0, this, [this, order] { restart(order); }); });
    connect(&m_pages->pictures(), &CallPictures::saveWanted, this, &ProgramPanel::askToSavePicture);
    connect(&m_pages->pictures(), &CallPictures::openWanted, this, &ProgramPanel::openPicture);
    connect(&m_pages->pictures().measureBar(), &MeasureBar::noticed, m_banner, &Banner::addNotice);
    connect(&m_live->writeBack, &WriteBack::failed, m_banner,
            [this](const QString& text) { m_banner->showError(sentence(text)); });
    connect(&m_live->writeBack, &WriteBack::written, this, [this](std::size_t count) {
        emit said(count > 0 ? QString("The source now has %1 of your values").arg(count)
                            : "Wrote the program's own values back");
    });
}

QWidget* ProgramPanel::makeOverview() {
    auto* frames = new FrameChart(*m_inspection);
    Label* position = Label::figures(Qt::AlignRight);
    position->setObjectName("frame");
    position->setQuiet(true);
    position->setFont(fontOf(TypeSize::Small));
    connect(m_inspection.get(), &Inspection::selectionChanged, position, [position, &inspection = *m_inspection] {
        const std::optional<std::size_t> frame = inspection.frame();
        position->setText(
            frame ? QString("frame %1, %2").arg(*frame + 1).arg(durationText(inspection.frames().all[*frame].ms)) : "");
    });
    setFocusProxy(frames);

    auto* overview = new QWidget;
    overview->setFixedWidth(284);
    QVBoxLayout* column = makePageLayout(overview);
    column->setContentsMargins(spacing::margin, 10, spacing::margin, 0);
    column->addWidget(m_bar);
    column->addWidget(frames);
    auto* controls = new CallControls(m_live->values, m_live->writeBack);
    connect(controls, &CallControls::refused, m_banner, &Banner::showError);
    column->addWidget(controls);
    QHBoxLayout* heading = makeRow({Label::section("What to change"), position});
    heading->setStretch(1, 1);
    column->addLayout(heading);
    auto* findings = new FindingList(*m_inspection);
    column->addWidget(findings, 1);
    // The sliders get the room that these two do not need.
    connect(m_inspection.get(), &Inspection::changed, frames, [frames, findings, &inspection = *m_inspection] {
        frames->setVisible(inspection.frames().hasLoop);
        findings->setMinimumHeight(findings->count() > 0 ? 32 : 1);
    });
    return overview;
}

void ProgramPanel::capture(std::size_t launch, const Path& file) {
    m_watch->stop();
    restart(m_watch->orderCapturing(launch, file));
}

void ProgramPanel::runWith(const Replacement& replacement) {
    WatchOrder order = m_bar->order();
    order.replacements = {replacement};
    order.replacementFiles.clear();
    restart(order);
}

void ProgramPanel::askToSavePicture() {
    if (const Image image = m_pages->pictures().image(); !image.empty()) {
        // The program goes on while the dialog is open.
        const Path name = m_dialogFolder / ("picture." + extensionFor(image.depth()));
        if (const QString path = QFileDialog::getSaveFileName(this, "Save the picture", pathText(name));
            !path.isEmpty())
            savePicture(image, toPath(path));
    }
}

void ProgramPanel::savePicture(const Image& image, const Path& path) {
    saveInBackground(path, [image, path] { writeImage({image}, path); });
}

void ProgramPanel::openPicture() {
    const Image image = m_pages->pictures().image();
    if (image.empty())
        return;
    try {
        const Path path = toPath((m_openedPictures ? *m_openedPictures : m_openedPictures.emplace())
                                     .filePath(QString("picture-%1.tif").arg(++m_openedCount)));
        writeImage({image}, path);
        emit captured(path);
    } catch (const Error& error) {
        m_banner->showError(sentence(error.what()));
    }
}

void ProgramPanel::saveSnapshot(const Path& path) {
    saveInBackground(path, [from = m_watch->state().order.workingFolder / m_watch->state().snapshot, path] {
        FilePlan().writesData(path, "the snapshot", DataFile::Snapshot);
        saveAtomically(path, readFile(from, 2 * Snapshot::mostBytes));
    });
}

void ProgramPanel::escape() {
    m_banner->dismiss();
    if (m_watch && m_watch->isLive() && m_inspection->isLookingBack())
        m_inspection->followLatest();
    else if (m_watch && m_live->calls.lines().empty())
        m_watch->select(std::nullopt);
}

void ProgramPanel::fill(QMenu* menu) {
    menu->addAction("&Run the program again", QKeySequence("Ctrl+R"), this, [this] { m_bar->runAgain(); });
    menu->addAction("S&top the program", QKeySequence("Ctrl+."), this, [this] { m_watch->stop(); });
    menu->addAction("&Hold or release the frame", QKeySequence("H"), this,
                    [this] { m_pages->pictures().measureBar().toggleHolding(); });
    menu->addSeparator();
    menu->addAction("Sa&ve the picture as…", this, &ProgramPanel::askToSavePicture);
    menu->addAction("Open the picture in the I&mage workspace", this, &ProgramPanel::openPicture);
    menu->addAction("Save the record &as…", QKeySequence("Ctrl+S"), this,
                    [this] { askForName("Save the record", "record.jsonl", &ProgramPanel::saveRecord); });
    QAction* snapshot = menu->addAction("Save the s&napshot as…", this, [this] {
        askForName("Save the snapshot", "frame.umssnapshot", &ProgramPanel::saveSnapshot);
    });
    connect(menu, &QMenu::aboutToShow, this,
            [this, snapshot] { snapshot->setVisible(m_watch && m_watch->snapshot().frame > 0); });
    menu->addAction("&Export a Chrome trace…", QKeySequence("Ctrl+Shift+E"), this,
                    [this] { askForName("Export a Chrome trace", "trace.json", &ProgramPanel::exportTraceTo); });
    menu->addSeparator();
    using Page = ProgramPages::Page;
    for (const auto& [title, keys, page] : {std::tuple{"P&icture", "Alt+6", Page::Picture},
                                            {"&Lines", "Alt+7", Page::Lines},
                                            {"&Calls", "Alt+8", Page::Calls},
                                            {"&Programs", "Alt+9", Page::Programs},
                                            {"C&onsole", "Alt+0", Page::Console}})
        menu->addAction(title, QKeySequence(keys), this, [this, wanted = page] { m_pages->open(wanted); });
    menu->addAction("&Filter", QKeySequence("Ctrl+F"), this, [this] { m_pages->focusFilter(); });
    menu->addSeparator();
    menu->addAction("Select the call before", QKeySequence("Ctrl+Left"), this,
                    [this] { m_inspection->selectNeighbour(-1); });
    menu->addAction("Select the call after", QKeySequence("Ctrl+Right"), this,
                    [this] { m_inspection->selectNeighbour(1); });
    using Mode = CallPictures::Mode;
    for (const auto& [title, keys, mode] : {std::tuple{"Its output", "1", Mode::Output},
                                            {"Its input", "2", Mode::Input},
                                            {"Side by side", "4", Mode::SideBySide}})
        menu->addAction(title, QKeySequence(keys), this,
                        [this, wanted = mode] { m_pages->pictures().setMode(wanted); });
    menu->addAction("Fit its picture", QKeySequence("F"), this, [this] { m_pages->pictures().view().fit(); });
    m_actions = menu->actions();
    for (QAction* action : std::as_const(m_actions))
        action->setEnabled(false);
}

/// A run that only takes a capture follows no edit, so it keeps the comparison that there is.
void ProgramPanel::restart(WatchOrder order) {
    try {
        QStringList dropped;
        order.settings = m_live->writeBack.settingsForNextRun(dropped);
        const bool isPlain = order.captures.empty();
        adopt(Watch::start(order), isPlain ? m_inspection->asRunBefore() : m_inspection->before());
        for (const QString& setting : std::as_const(dropped))
            m_banner->addNotice("The value " + setting + " was dropped, since that line has been edited.");
    } catch (const Error& error) {
        m_banner->showError(sentence(error.what()));
    }
}

void ProgramPanel::askForName(const QString& title, const QString& name, void (ProgramPanel::*save)(const Path&)) {
    if (const QString path = QFileDialog::getSaveFileName(this, title, pathText(m_dialogFolder / toPath(name)));
        !path.isEmpty())
        (this->*save)(toPath(path));
}

void ProgramPanel::askForCapture(std::size_t launch) {
    const QString name = qs(m_watch->events()[launch].facts->name) + ".umscapture";
    if (const QString path = QFileDialog::getSaveFileName(this, "Run the program again, and save the launch",
                                                          pathText(m_dialogFolder / toPath(name)));
        !path.isEmpty())
        capture(launch, toPath(path));
}

void ProgramPanel::saveRecord(const Path& path) {
    saveInBackground(path, [record = m_watch->state().record, path] { copyRecord(record, path); });
}

void ProgramPanel::exportTraceTo(const Path& path) {
    saveInBackground(path, [record = m_watch->state().record, path] { exportTrace(record, path); });
}

void ProgramPanel::saveInBackground(const Path& path, const std::function<void()>& save) {
    // A new task would take the place of one that has not ended.
    m_saving.wait();
    emit said("Saving " + pathText(path));
    m_saving.start([this, path, save](const std::stop_token&) -> TaskThread::Continuation {
        try {
            save();
            return [this, path] { emit said("Saved " + pathText(path)); };
        } catch (const std::exception& error) {
            return [this, failure = Failure::from(error)] {
                emit said({});
                m_banner->addKeptError(sentence(failure.message));
            };
        }
    });
}

} // namespace umatscope
