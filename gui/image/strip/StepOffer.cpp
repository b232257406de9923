#include "gui/image/strip/StepOffer.h"

#include "gui/look/WidgetMakers.h"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScreen>

namespace umatscope {

StepOffer::StepOffer(std::vector<Offer> offers, QWidget* anchor)
    : QFrame(anchor->window(), Qt::Popup), m_offers(std::move(offers)), m_list(makeTable("Steps to add", {"", ""})) {
    setAttribute(Qt::WA_DeleteOnClose);
    setFrameShape(StyledPanel);
    m_search->setAccessibleName("Search the steps");
    m_search->setPlaceholderText("Search all steps, such as count or blur");
    m_search->setTextMargins(5, 0, 5, 0);
    m_search->installEventFilter(this);
    m_list->setHeaderHidden(true);
    m_list->setAlternatingRowColors(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setMouseTracking(true);
    m_list->viewport()->setBackgroundRole(QPalette::Window);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    m_help->setObjectName("offer help");
    m_help->setQuiet(true);
    m_help->setAlignment(Qt::AlignTop);
    m_help->setFixedHeight(4 * fontMetrics().lineSpacing() + 2);

    QVBoxLayout* column = makePageLayout(this);
    column->setContentsMargins(8, 8, 8, 8);
    for (QWidget* part : QList<QWidget*>{m_search, m_list, makeRule(Qt::Horizontal), m_help})
        column->addWidget(part);

    connect(m_search, &QLineEdit::textChanged, this, &StepOffer::search);
    connect(m_search, &QLineEdit::returnPressed, this, &StepOffer::choose);
    connect(m_list, &QTreeWidget::entered, m_list, &QTreeWidget::setCurrentIndex);
    connect(m_list, &QTreeWidget::clicked, this, &StepOffer::choose);
    connect(m_list, &QTreeWidget::currentItemChanged, this, &StepOffer::explain);
    search();
    m_list->setFixedHeight(m_list->sizeHintForRow(0) * std::max(7, m_list->topLevelItemCount()) + 2);

    resize(340, sizeHint().height());
    const QRect screen = anchor->screen()->availableGeometry();
    const QPoint corner = anchor->mapToGlobal(QPoint(anchor->width() / 2 - width() / 2, -height() - spacing::gap));
    move(std::max(screen.left(), std::min(corner.x(), screen.right() - width())), std::max(screen.top(), corner.y()));
    show();
    m_search->setFocus();
}

void StepOffer::search() {
    m_list->clear();
    m_listed = offersMatching(m_offers, m_search->text());
    for (const Offer& offer : m_listed) {
        auto* row =
            new QTreeWidgetItem(m_list, {offer.title, offer.obstacle.isEmpty() ? offer.place : "not possible now"});
        for (int column = offer.obstacle.isEmpty() ? 1 : 0; column < 2; ++column)
            row->setForeground(column, quietText(palette()));
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
    explain();
}

Offer* StepOffer::current() {
    const int row = m_list->indexOfTopLevelItem(m_list->currentItem());
    return row < 0 ? nullptr : &m_listed.at(row);
}

void StepOffer::explain() {
    Offer* offer = current();
    if (offer != nullptr && offer->obstacle.isEmpty())
        offer->obstacle = offer->findObstacle();
    m_help->setText(offer == nullptr            ? "No step matches. A kernel of your own can do what no step does."
                    : offer->obstacle.isEmpty() ? offer->help
                                                : offer->obstacle);
}

void StepOffer::choose() {
    if (const Offer* offer = current(); offer != nullptr && offer->obstacle.isEmpty()) {
        close();
        offer->take();
    }
}

bool StepOffer::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    return (key == Qt::Key_Up || key == Qt::Key_Down) && QApplication::sendEvent(m_list, event);
}

} // namespace umatscope
