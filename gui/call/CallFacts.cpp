#include "gui/call/CallFacts.h"

#include "gui/call/ReportFacts.h"
#include "gui/core/Format.h"
#include "gui/look/Painting.h"
#include "gui/look/WidgetMakers.h"

#include <QMenu>
#include <QWidgetAction>

namespace umatscope {
namespace {

constexpr int chipRows = 3;

QString chipText(const Fact& chip) {
    return chip.value.isEmpty() ? chip.name : "+ " + chip.name;
}

QList<QRect> flow(const QList<Fact>& chips, const QWidget& widget) {
    const int pitch = widget.fontMetrics().height() + 7;
    QList<QRect> places;
    QPoint next;
    for (const Fact& chip : chips) {
        const int width = std::min(widget.width(), widget.fontMetrics().horizontalAdvance(chipText(chip)) + 12);
        if (next.x() + width > widget.width())
            next = {0, next.y() + pitch};
        places << QRect(next, QSize(width, pitch - 3));
        next.rx() += width + 4;
    }
    return places;
}

} // namespace

OptionChips::OptionChips() : FactList("Build options") {
    setFont(codeFont(TypeSize::Small));
}

QSize OptionChips::sizeHint() const {
    return {100, chipRows * (fontMetrics().height() + 7)};
}

void OptionChips::paintEvent(QPaintEvent* /*event*/) {
    QList<Fact> chips = facts();
    QList<QRect> places = flow(chips, *this);
    if (!places.isEmpty() && places.last().bottom() > height()) {
        std::ranges::stable_partition(chips, [](const Fact& chip) { return chip.tone.has_value(); });
        for (chips << Fact(); chips.size() > 2 && places.last().bottom() > height(); places = flow(chips, *this)) {
            chips.remove(chips.size() - 2);
            chips.last().name = QString("+%1").arg(facts().size() - chips.size() + 1);
        }
    }
    QPainter painter(this);
    const QColor raised = colourOf(Surface::Raised, palette());
    for (qsizetype i = 0; i < chips.size(); ++i) {
        const QColor ink = chips[i].tone ? colourOf(*chips[i].tone, palette()) : palette().windowText().color();
        fillRounded(painter, places[i], chips[i].tone ? blend(palette().window().color(), ink, 0.13F) : raised, 4);
        painter.setPen(ink);
        drawFigures(painter, places[i].adjusted(4, 0, -4, 0), chipText(chips[i]), Qt::AlignHCenter);
    }
}

ArgumentList::ArgumentList() : FactButton("Arguments") {
    connect(this, &FactButton::pressed, this, [this] {
        auto* menu = new QMenu(this);
        auto* all = new FactList("All arguments");
        all->setFacts(facts());
        all->setFixedWidth(width());
        auto* page = new QWidget;
        makePageLayout(page)->addWidget(all);
        auto* action = new QWidgetAction(menu);
        action->setDefaultWidget(page);
        menu->addAction(action);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->popup(mapToGlobal(QPoint(-spacing::margin, 0)));
    });
}

void ArgumentList::display(const std::vector<Argument>& arguments) {
    m_main = mainArguments(arguments);
    setFacts(argumentFacts(arguments));
}

void ArgumentList::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const qsizetype shown = m_main.name.isEmpty() ? 0 : m_main.name.count(',') + 1;
    paintRow(painter, 0, m_main);
    if (const qsizetype others = facts().size() - shown; others > 0)
        paintRow(painter, shown > 0 ? 1 : 0,
                 {"▸ " + (shown > 0 ? QString("%1 more").arg(others) : countText(others, "argument"))});
    if (hasFocus())
        drawFocus(painter, rect(), palette());
}

void CountRow::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    QStringList texts;
    for (const Fact& count : facts())
        texts << count.value + ' ' + (count.value == "1" ? count.name.chopped(1) : count.name);
    for (QFont smaller = font();
         painter.fontMetrics().horizontalAdvance(texts.join("  ")) > width() - 4 && smaller.pixelSize() > 8;) {
        smaller.setPixelSize(smaller.pixelSize() - 1);
        painter.setFont(smaller);
    }
    // The middle one stands in what the others leave.
    QRectF free = rect();
    for (const auto& [index, side] : {std::pair{0, Qt::AlignLeft}, {2, Qt::AlignRight}, {1, Qt::AlignHCenter}}) {
        if (index >= texts.size())
            return;
        painter.setPen(colourOf(*facts()[index].tone, palette()));
        const double taken = drawFigures(painter, free, texts[index], side);
        free.adjust(side == Qt::AlignLeft ? taken : 0, 0, side == Qt::AlignRight ? -taken : 0, 0);
    }
    if (hasFocus())
        drawFocus(painter, rect(), palette());
}

} // namespace umatscope
