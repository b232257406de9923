#include "gui/image/strip/StepOffer.h"

#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QApplication>
#include <QKeyEvent>
#include <QScreen>

namespace umatscope {

StepOffer::StepOffer(std::vector<const Operation*> offered, QWidget* anchor)
    : QFrame(anchor->window(), Qt::Popup), m_offered(std::move(offered)) {
    constexpr int rowHeight = 26;
    setAttribute(Qt::WA_DeleteOnClose);
    setFrameShape(StyledPanel);
    m_search->setAccessibleName("Search the steps");
    m_search->setPlaceholderText("Search the steps that fit here");
    m_search->setTextMargins(5, 0, 5, 0);
    m_search->installEventFilter(this);
    m_list->setAccessibleName("Steps that fit");
    m_list->setFrameShape(NoFrame);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setMouseTracking(true);
    m_list->setFixedHeight(rowHeight * static_cast<int>(m_offered.size()));
    m_list->viewport()->setBackgroundRole(QPalette::Window);
    for (const Operation* operation : m_offered)
        (new QListWidgetItem(qs(operation->title), m_list))->setSizeHint({100, rowHeight});
    Label* help = Label::paragraph();
    help->setQuiet(true);
    help->setAlignment(Qt::AlignTop);
    help->setFixedHeight(3 * fontMetrics().lineSpacing() + 2);

    QVBoxLayout* column = makePageLayout(this);
    column->setContentsMargins(8, 8, 8, 8);
    for (QWidget* part : QList<QWidget*>{m_search, m_list, makeRule(Qt::Horizontal), help})
        column->addWidget(part);

    connect(m_search, &QLineEdit::textChanged, this, &StepOffer::search);
    connect(m_search, &QLineEdit::returnPressed, this, [this] { choose(m_list->currentRow()); });
    connect(m_list, &QListWidget::itemEntered, m_list, qOverload<QListWidgetItem*>(&QListWidget::setCurrentItem));
    connect(m_list, &QListWidget::clicked, this, [this](const QModelIndex& index) { choose(index.row()); });
    connect(m_list, &QListWidget::currentRowChanged, help,
            [this, help](int row) { help->setText(row < 0 ? "No step matches." : qs(m_offered[row]->help)); });
    search({});

    resize(290, sizeHint().height());
    const QRect screen = anchor->screen()->availableGeometry();
    const QPoint corner = anchor->mapToGlobal(QPoint(anchor->width() / 2 - width() / 2, -height() - spacing::gap));
    move(std::max(screen.left(), std::min(corner.x(), screen.right() - width())), std::max(screen.top(), corner.y()));
    show();
    m_search->setFocus();
}

/// A title that starts with the words goes first, then one that has them, and then a description that has.
void StepOffer::search(const QString& words) {
    int best = -1;
    for (int row = m_list->count(); row-- > 0;) {
        const Operation& operation = *m_offered[row];
        const auto has = [&](const std::string& text) {
            return qs(text).contains(words.trimmed(), Qt::CaseInsensitive);
        };
        const bool isNamed = has(operation.title) || has(operation.name);
        m_list->setRowHidden(row, !isNamed && !has(operation.help));
        best = isNamed || (best < 0 && has(operation.help)) ? row : best;
    }
    const auto begun = std::ranges::find_if(m_offered, [&](const Operation* each) {
        return qs(each->title).startsWith(words.trimmed(), Qt::CaseInsensitive);
    });
    m_list->setCurrentRow(begun != m_offered.end() ? static_cast<int>(begun - m_offered.begin()) : best);
}

void StepOffer::choose(int row) {
    if (row < 0)
        return;
    close();
    emit chosen(m_offered.at(row));
}

bool StepOffer::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    return (key == Qt::Key_Up || key == Qt::Key_Down) && QApplication::sendEvent(m_list, event);
}

} // namespace umatscope
