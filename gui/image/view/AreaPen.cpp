#include "gui/image/view/AreaPen.h"

#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/image/view/Overlays.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QMenu>
#include <QMouseEvent>
#include <QPushButton>

namespace umatscope {
namespace {

void setArea(Workbench& workbench, const Area& area) {
    workbench.edit([&](Recipe& recipe) { recipe.within = area; });
}

void chooseAreaFile(QWidget* parent, Workbench& workbench) {
    const QString path =
        QFileDialog::getOpenFileName(parent, "Analyse only where a mask is not 0", workbench.besideImage());
    try {
        Area area(toPath(path));
        if (path.isEmpty())
            return;
        area.read(openImage);
        setArea(workbench, area);
    } catch (const Error& error) {
        workbench.messages().refuse(error.what());
    }
}

} // namespace

AreaPen::AreaPen(Workbench& workbench, QWidget* picture) : QWidget(picture), m_workbench(workbench) {
    setAccessibleName("Area pen");
    setMouseTracking(true);
    setCursor(Qt::CrossCursor);
    auto* filling = new QHBoxLayout(picture);
    filling->setContentsMargins({});
    filling->addWidget(this);
    hide();
    onKey(this, Qt::Key_Escape, [this] {
        hide();
        setArea(m_workbench, m_before);
    });
    connect(&workbench, &Workbench::documentChanged, this, [this] {
        if (m_workbench.document().path != m_drawnOn)
            hide();
    });
    connect(&workbench, &Workbench::areaWanted, this, &AreaPen::start);
}

void AreaPen::start(Area::Kind kind) {
    if (isHidden())
        m_before = m_workbench.recipe().within;
    m_drawnOn = m_workbench.document().path;
    // What lies outside the old area is hidden, and has to be seen for drawing.
    setArea(m_workbench, {});
    m_kind = kind;
    m_points.clear();
    show();
    setFocus();
}

QPointF AreaPen::pointAt(QPointF position) const {
    const QPointF point = m_workbench.viewer().viewport().toImage(position * devicePixelRatioF()) - QPointF(0.5, 0.5);
    return {std::round(2 * point.x()) / 2, std::round(2 * point.y()) / 2};
}

QPointF AreaPen::positionOf(QPointF point) const {
    return m_workbench.viewer().viewport().toFrame(point + QPointF(0.5, 0.5)) / devicePixelRatioF();
}

void AreaPen::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPolygonF positions;
    for (const QPointF& point : m_points + QPolygonF{m_pointer})
        positions << positionOf(point);
    for (const QPen& pen : {QPen(Qt::black, 4), QPen(QColor(0xffd23f), 2)}) {
        painter.setPen(pen);
        if (m_kind == Area::Kind::Ellipse)
            painter.drawEllipse(positions.boundingRect());
        else
            painter.drawPolygon(positions);
    }
    drawCaption(painter,
                m_kind == Area::Kind::Ellipse ? "Drag across the ellipse. Esc cancels"
                                              : "Click each corner, and end with a double click or Enter. Esc cancels",
                {8, 8});
}

void AreaPen::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    if (event->button() != Qt::LeftButton)
        return;
    if (m_points.size() >= 3 && (positionOf(m_points.first()) - event->position()).manhattanLength() < 8)
        finish();
    else
        m_points << m_pointer;
}

void AreaPen::mouseMoveEvent(QMouseEvent* event) {
    m_pointer = pointAt(event->position());
    update();
}

void AreaPen::mouseReleaseEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    if (m_kind == Area::Kind::Ellipse && !m_points.isEmpty())
        finish();
}

void AreaPen::mouseDoubleClickEvent(QMouseEvent* event) {
    m_kind == Area::Kind::Polygon&& m_points.size() >= 3 ? finish() : mousePressEvent(event);
}

void AreaPen::keyPressEvent(QKeyEvent* event) {
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && m_points.size() >= 3)
        finish();
    else if (event->key() == Qt::Key_Backspace && !m_points.isEmpty())
        m_points.removeLast();
    update();
}

void AreaPen::finish() {
    const QRectF box = QRectF(m_points.first(), m_pointer).normalized();
    std::vector<double> numbers;
    for (const QPointF& point : std::exchange(m_points, {}))
        numbers.insert(numbers.end(), {point.x(), point.y()});
    if (m_kind == Area::Kind::Ellipse && box.isEmpty())
        return;
    if (m_kind == Area::Kind::Ellipse)
        numbers = {box.center().x(), box.center().y(), box.width() / 2, box.height() / 2};
    hide();
    setArea(m_workbench, {m_kind, numbers});
}

QWidget* makeAreaRow(Workbench& workbench) {
    auto* row = new QWidget;
    auto* button = new QPushButton;
    auto* menu = new QMenu(button);
    button->setAccessibleName("Area to analyse");
    button->setMenu(menu);
    menu->addAction("The &whole image", &workbench, [&workbench] { setArea(workbench, {}); });
    menu->addAction("Draw an &ellipse", &workbench, [&workbench] { emit workbench.areaWanted(Area::Kind::Ellipse); });
    menu->addAction("Draw a &polygon", &workbench, [&workbench] { emit workbench.areaWanted(Area::Kind::Polygon); });
    menu->addAction("A &mask file…", &workbench, [button, &workbench] { chooseAreaFile(button, workbench); });
    const auto refresh = [button, &workbench] {
        constexpr std::array names{"the whole image", "an ellipse", "a polygon", "a mask file"};
        const Area& area = workbench.recipe().within;
        button->setText(names.at(static_cast<std::size_t>(area.kind())));
        button->setToolTip(asRichText("What lies outside is treated as no-data. " + shortened(qs(area.text()))));
        button->setEnabled(!workbench.document().empty() && !workbench.document().source.capture);
    };
    QObject::connect(&workbench, &Workbench::recipeChanged, button, refresh);
    refresh();
    makeColumn(row, 0)->addLayout(makeRow({Label::heading("Within"), nullptr, button}));
    return row;
}

} // namespace umatscope
