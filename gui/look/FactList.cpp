#include "gui/look/FactList.h"

#include <QPainter>

namespace umatscope {

FactList::FactList(const QString& name, int columns, QWidget* parent) : QWidget(parent), m_columns(columns) {
    setAccessibleName(name);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void FactList::setFacts(const QList<Fact>& facts) {
    if (facts == m_facts)
        return;
    const int rowsBefore = rows();
    m_facts = facts;
    setAccessibleDescription(text());
    if (rows() != rowsBefore)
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
    return {100, rows() * rowHeight()};
}

void FactList::paintEvent(QPaintEvent* /*event*/) {
    constexpr int gap = 14;
    QPainter painter(this);
    const QFontMetrics font = fontMetrics();
    const int columnWidth = (contentsRect().width() - gap * (m_columns - 1)) / m_columns;
    for (int i = 0; i < m_facts.size(); ++i) {
        const Fact& fact = m_facts[i];
        const int left = contentsRect().left() + i / rows() * (columnWidth + gap);
        const int baseline = i % rows() * rowHeight() + font.ascent();
        const QColor ink = fact.tone ? colourOf(*fact.tone, palette()) : palette().windowText().color();
        painter.setPen(m_prominentNames ? ink : quietText(palette()));
        // Only a name that is the content, such as a long define, gives way to its value.
        const QString name = m_prominentNames ? font.elidedText(fact.name, Qt::ElideRight,
                                                                columnWidth - font.horizontalAdvance(fact.value) - 4)
                                              : fact.name;
        painter.drawText(left, baseline, name);
        const int room = columnWidth - font.horizontalAdvance(name) - 4;
        const QString value = font.elidedText(fact.value, Qt::ElideMiddle, room);
        painter.setPen(ink);
        painter.drawText(left + columnWidth - font.horizontalAdvance(value), baseline, value);
    }
}

} // namespace umatscope
