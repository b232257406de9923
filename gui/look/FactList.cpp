#include "gui/look/FactList.h"
#include "gui/look/Painting.h"

#include <QKeyEvent>
#include <QPainter>

namespace umatscope {

FactList::FactList(const QString& name) {
    setAccessibleName(name);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void FactList::setFacts(const QList<Fact>& facts) {
    if (facts == m_facts)
        return;
    const QSize before = sizeHint();
    m_facts = facts;
    setAccessibleDescription(text());
    if (sizeHint() != before)
        updateGeometry();
    update();
}

QString FactList::text() const {
    QStringList lines;
    for (const Fact& fact : m_facts)
        lines << (fact.name + ' ' + fact.value).trimmed();
    return lines.join('\n');
}

QSize FactList::sizeHint() const {
    return {100, static_cast<int>(m_facts.size()) * rowHeight()};
}

void FactList::paintRow(QPainter& painter, int row, const Fact& fact) const {
    const QRectF line(0, row * rowHeight(), width(), rowHeight());
    const QColor ink = fact.tone ? colourOf(*fact.tone, palette()) : palette().windowText().color();
    // Only a name that is the content, such as a long define, gives way to its value.
    const double reserved = m_prominentNames ? fontMetrics().horizontalAdvance(fact.value) : 0;
    painter.setPen(m_prominentNames ? ink : quietText(palette()));
    const double nameWidth = drawFigures(painter, line.adjusted(0, 0, -reserved, 0), fact.name);
    painter.setPen(ink);
    drawFigures(painter, line.adjusted(m_prominentNames ? 0 : nameWidth + spacing::gap, 0, 0, 0), fact.value,
                Qt::AlignRight);
}

void FactList::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    for (int row = 0; row < m_facts.size(); ++row)
        paintRow(painter, row, m_facts[row]);
}

FactButton::FactButton(const QString& name) : FactList(name) {
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
}

void FactButton::mousePressEvent(QMouseEvent* /*event*/) {
    emit pressed();
}

void FactButton::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space || event->key() == Qt::Key_Return)
        emit pressed();
    else
        FactList::keyPressEvent(event);
}

} // namespace umatscope
