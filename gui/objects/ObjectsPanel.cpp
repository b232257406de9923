#include "gui/objects/ObjectsPanel.h"

#include "engine/batch/output/ObjectCsv.h"
#include "gui/core/Format.h"
#include "gui/image/view/ReferenceMenu.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"
#include "gui/objects/MeasureControls.h"
#include "gui/objects/ObjectCharts.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTableView>
#include <QVBoxLayout>

namespace umatscope {

ObjectsPanel::ObjectsPanel(Workbench& workbench)
    : m_workbench(workbench), m_summary(Label::paragraph()),
      m_export(makeButton("Export objects…", "Save one row of CSV for each object, in the order of their ids.",
                          [this] { chooseExport(); })),
      m_table(new QTableView) {
    setFocusProxy(m_table);
    m_summary->setObjectName("objects summary");
    buildTable();
    m_summary->setQuiet(true);
    auto* more = new QPushButton("More");
    more->setAccessibleName("More for the objects");
    more->setMenu(new QMenu(more));
    fillMenu(more->menu());
    QVBoxLayout* column = makeColumn(m_controls, 10);
    column->addWidget(new MeasureControls(workbench));
    column->addWidget(new ObjectCharts(workbench.objects(), workbench.runs()));
    column->addLayout(makeRow({m_export, nullptr, more}));
    column->addWidget(m_summary);
    makeColumn(this, 0)->addWidget(m_table);

    connect(&workbench, &Workbench::recipeChanged, this, &ObjectsPanel::refresh);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &ObjectsPanel::refresh);
    refresh();
}

ObjectsPanel::~ObjectsPanel() {
    m_writer.wait();
}

void ObjectsPanel::buildTable() {
    ObjectList& objects = m_workbench.objects();
    m_table->setAccessibleName("Objects");
    m_table->setModel(&objects);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setAlternatingRowColors(true);
    m_table->setShowGrid(false);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_table->verticalHeader()->setMinimumSectionSize(1);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    QHeaderView* heading = m_table->horizontalHeader();
    heading->setSectionResizeMode(QHeaderView::Stretch);
    heading->setResizeContentsPrecision(0);
    heading->setMinimumSectionSize(fontMetrics().horizontalAdvance("height") + 12);
    m_table->setFont(fontOf(TypeSize::Caption));
    // The last column can be a calibrated area, whose heading and figures need more than an equal share.
    connect(&objects, &ObjectList::modelReset, heading, [heading] {
        constexpr int mostThatFit = 12;
        heading->setSectionResizeMode(heading->count() > mostThatFit ? QHeaderView::ResizeToContents
                                                                     : QHeaderView::Stretch);
        if (heading->count() > 0)
            heading->setSectionResizeMode(heading->count() - 1, QHeaderView::ResizeToContents);
    });
    // Columns that the user adds would lie out of sight.
    connect(
        &objects, &ObjectList::modelReset, this,
        [this, heading, before = heading->count()]() mutable {
            if (std::exchange(before, heading->count()) < heading->count())
                m_table->scrollTo(m_table->model()->index(0, heading->count() - 1));
        },
        Qt::QueuedConnection);
    heading->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    // To highlight a heading, Qt would ask about every row of its column.
    heading->setHighlightSections(false);
    heading->setSortIndicator(0, Qt::AscendingOrder);
    m_table->setSortingEnabled(true);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (m_isFollowing || selected.isEmpty())
                    return;
                m_workbench.objects().pickRow(selected.first().top());
                bringPickIntoView();
            });
    connect(&objects, &ObjectList::pickChanged, this, &ObjectsPanel::followPick);
    connect(&objects, &ObjectList::modelReset, this, &ObjectsPanel::followPick);
}

void ObjectsPanel::followPick() {
    const QScopedValueRollback following(m_isFollowing, true);
    const int row = m_workbench.objects().pickedRow();
    if (row < 0) {
        m_table->clearSelection();
    } else if (!m_table->selectionModel()->isSelected(m_table->model()->index(row, 0))) {
        m_table->selectRow(row);
        m_table->scrollTo(m_table->model()->index(row, 0), QAbstractItemView::PositionAtCenter);
    }
}

/// The view moves only where the object is out of sight, or too small to see.
void ObjectsPanel::bringPickIntoView() {
    const ObjectList& objects = m_workbench.objects();
    if (objects.picked() == 0)
        return;
    const Rect found = objectAt(*objects.table(), objects.picked() - 1).box;
    const QRectF box(found.x, found.y, found.width, found.height);
    m_workbench.viewer().move([&](Viewport& viewport) {
        const QRectF frame({}, viewport.frameSize());
        const double side = std::max(box.width(), box.height());
        if (side * viewport.scale() < 6)
            viewport.zoomTo(std::min(32 / side, 8.0), frame.center());
        else if (frame.contains(QRectF(viewport.toFrame(box.topLeft()), box.size() * viewport.scale())))
            return;
        viewport.panBy(frame.center() - viewport.toFrame(box.center()));
    });
}

void ObjectsPanel::showEvent(QShowEvent* /*event*/) {
    m_workbench.objects().setWatched(true);
}

void ObjectsPanel::hideEvent(QHideEvent* /*event*/) {
    m_workbench.objects().setWatched(false);
}

void ObjectsPanel::refresh() {
    const auto& objects = m_workbench.objects().table();
    const bool measures = m_workbench.chain().measures();
    m_export->setEnabled(objects != nullptr && !m_isWriting);
    m_summary->setText(
        !objects ? (measures ? "There are no objects, since counting needs a binary result with one channel." : "")
        : objects->size > ObjectList::mostRows
            ? QString("The table lists %1 of %2. The export has them all.").arg(ObjectList::mostRows).arg(objects->size)
            : "");
    m_summary->setHidden(m_summary->text().isEmpty());
}

void ObjectsPanel::fillMenu(QMenu* menu) {
    menu->addAction("Save the &labels…", this, [this] { choosePictureName(Product::Labels); });
    menu->addAction("Save the &overlay…", this, [this] { choosePictureName(Product::Overlay); });
    menu->addAction("Copy the l&abels", this, [this] { emit copyWanted(Product::Labels); });
    menu->addAction("Copy the o&verlay", this, [this] { emit copyWanted(Product::Overlay); });
    menu->addSeparator();
    menu->addAction("&Score against the truth…", this, [this] { chooseTruth(this, m_workbench); });
}

std::optional<bool> ObjectsPanel::asksForAllPages(const QString& title) {
    const Document document = m_workbench.document();
    if (document.decoded.pages == 1 || document.path.empty())
        return false;
    QMessageBox question(QMessageBox::Question, title,
                         QString("The file has %1 %2s. Do you want the objects of all of them?")
                             .arg(document.decoded.pages)
                             .arg(document.pageNoun()),
                         QMessageBox::Cancel, this);
    const QPushButton* all = question.addButton(QString("&All %1s").arg(document.pageNoun()), QMessageBox::AcceptRole);
    question.addButton(QString("&Only %1 %2").arg(document.pageNoun()).arg(document.page), QMessageBox::AcceptRole);
    return question.exec() == QMessageBox::Cancel ? std::nullopt : std::optional(question.clickedButton() == all);
}

void ObjectsPanel::chooseExport() {
    const std::optional<bool> allPages = asksForAllPages("Export the objects");
    if (!allPages)
        return;
    const QString path = QFileDialog::getSaveFileName(
        this, "Export the objects", m_workbench.besideImage(m_workbench.document().objectsName(*allPages)),
        "CSV (*.csv)");
    if (!path.isEmpty())
        *allPages ? emit allPagesWanted(toPath(path)) : exportTo(toPath(path));
}

void ObjectsPanel::choosePictureName(Product product) {
    const bool isLabels = product == Product::Labels;
    const QString title = isLabels ? "Save the labels" : "Save the overlay";
    const std::optional<bool> allPages = asksForAllPages(title);
    if (!allPages)
        return;
    const Path name = m_workbench.document().nameWith(isLabels    ? "-labels.tif"
                                                      : *allPages ? "-overlay.tif"
                                                                  : "-overlay.png",
                                                      *allPages);
    if (const QString path = QFileDialog::getSaveFileName(this, title, m_workbench.besideImage(name),
                                                          "Images and videos (*.tif *.png *.mkv *.mp4)");
        !path.isEmpty())
        emit saveWanted(product, toPath(path), *allPages);
}

void ObjectsPanel::exportTo(const Path& path) {
    const Document& document = m_workbench.document();
    if (m_workbench.lacksResult() || !m_workbench.isSettled() || !m_workbench.objects().table()) {
        m_workbench.messages().reportLoss("Nothing was exported, since the current settings have no objects yet.");
        return;
    }
    m_isWriting = true;
    refresh();
    m_writer.start([this, path, document, heading = objectHeading(m_workbench.chain(), document.isFootage()),
                    plan = m_workbench.filePlan(),
                    objects = m_workbench.objects().table()](const std::stop_token&) -> TaskThread::Continuation {
        QString problem;
        try {
            FilePlan(plan).writesData(path, "the table of objects", DataFile::Table);
            saveAtomically(path, [&](std::ostream& out) {
                out << heading;
                writeObjectRows(*objects, document, document.isFootage(),
                                [&](const std::string& rows) { out << rows; });
            });
        } catch (const std::exception& error) {
            problem = Failure::from(error).message;
        }
        return [this, path, problem] {
            m_isWriting = false;
            refresh();
            if (problem.isEmpty())
                m_workbench.messages().confirm("Saved " + pathText(path));
            else
                m_workbench.messages().reportLoss(problem);
        };
    });
}

} // namespace umatscope
