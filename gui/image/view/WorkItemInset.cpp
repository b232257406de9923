#include "gui/image/view/WorkItemInset.h"

#include "gui/core/Format.h"
#include "gui/look/Painting.h"

#include <QApplication>
#include <QPainter>

namespace umatscope {
namespace {

constexpr int insetWidth = 240;
constexpr int gridHeight = 60;
constexpr int insetPadding = 10;

} // namespace

WorkItemInset::WorkItemInset(Workbench& workbench, QWidget* view, const QList<QWidget*>& controls)
    : QWidget(view), m_workbench(workbench), m_controls(controls) {
    setAccessibleName("One work-item");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    for (QWidget* watched : controls + QList{view})
        watched->installEventFilter(this);
    connect(qApp, &QApplication::focusChanged, this, &WorkItemInset::refresh, Qt::QueuedConnection);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &WorkItemInset::refresh);
}

bool WorkItemInset::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (const QEvent::Type type = event->type();
        type == QEvent::Enter || type == QEvent::Leave || type == QEvent::Resize || type == QEvent::Hide)
        QMetaObject::invokeMethod(this, &WorkItemInset::refresh, Qt::QueuedConnection);
    return false;
}

void WorkItemInset::refresh() {
    const Report& report = m_workbench.report();
    const KernelRun* run = report.kernel();
    const bool isInUse = std::ranges::any_of(m_controls, [](const QWidget* control) {
        return control->isVisible() && (control->underMouse() || control->isAncestorOf(QApplication::focusWidget()));
    });
    if (!isInUse || run == nullptr || !report.selector().step.values.has(key::stride)) {
        hide();
        return;
    }
    const Values& values = report.selector().step.values;
    m_item = {values.whole(key::vectorWidth), values.whole(key::stride)};
    m_title = QString("One work-item: %1 × %2 %3")
                  .arg(m_item.width())
                  .arg(m_item.height())
                  .arg(report.selected.shape.channels == 1 ? "pixels" : "samples");
    m_explanation = QString("Each handles %1, so %2 work-items cover the image.")
                        .arg(countText(m_item.height(), "row"), sizeText(run->launch.items));
    setAccessibleDescription(m_title + '\n' + m_explanation);

    const int wordsHeight = 3 * fontMetrics().lineSpacing() + 2 * insetPadding;
    const int gridRoom = gridHeight + spacing::gap;
    resize(insetWidth, wordsHeight + (parentWidget()->height() > 2 * (wordsHeight + gridRoom) ? gridRoom : 0));
    move(parentWidget()->width() - width() - spacing::gap, parentWidget()->height() - height() - spacing::gap);
    setVisible(x() >= 0 && y() >= 0);
    update();
}

/// The work-item lies among its eight neighbours, with a line between each two of its samples where there is room.
void WorkItemInset::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor paper = colourOf(Surface::Panel, palette());
    fillRounded(painter, rect(), paper);
    outlineRounded(painter, rect(), ruleOf(palette()));
    QRectF words = QRectF(rect()).adjusted(insetPadding, insetPadding, -insetPadding, 0);
    if (height() > gridHeight + 3 * fontMetrics().lineSpacing()) {
        const double sample = std::min({4.0, words.width() / 3 / m_item.width(), gridHeight / 1.25 / m_item.height()});
        const QRectF grid(words.topLeft(), QSizeF(words.width(), gridHeight));
        QRectF item({}, QSizeF(m_item) * sample);
        item.moveCenter(grid.center());
        for (const int down : {-1, 0, 1}) {
            for (const int across : {-1, 0, 1})
                painter.fillRect(item.translated(across * (item.width() + 1), down * (item.height() + 1)) & grid,
                                 blend(paper, quietText(palette()), 0.3F));
        }
        painter.fillRect(item, colourOf(Tone::Compiled, palette()));
        for (int x = 1; sample >= 3 && x < m_item.width(); ++x)
            painter.fillRect(QRectF(item.left() + x * sample, item.top(), 1, item.height()), paper);
        for (int y = 1; sample >= 3 && y < m_item.height(); ++y)
            painter.fillRect(QRectF(item.left(), item.top() + y * sample, item.width(), 1), paper);
        words.setTop(grid.bottom() + spacing::gap);
    }
    painter.setPen(quietText(palette()));
    painter.drawText(words.adjusted(0, fontMetrics().lineSpacing(), 0, 0), Qt::TextWordWrap, m_explanation);
    painter.setFont(fontOf(TypeSize::Body, true));
    painter.setPen(palette().windowText().color());
    painter.drawText(words, Qt::TextSingleLine, m_title);
}

} // namespace umatscope
