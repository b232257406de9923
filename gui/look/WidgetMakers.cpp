#include "gui/look/WidgetMakers.h"

#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/Painting.h"
#include "gui/look/Theme.h"

#include <QKeyEvent>
#include <QScrollArea>
#include <QStyledItemDelegate>

namespace umatscope {
namespace {

/// Qt fits a cell so tightly that the figures of neighbouring columns run together.
class RoomyCells : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(6, 4);
    }
};

class KeyFilter : public QObject {
public:
    KeyFilter(QWidget* field, QKeyCombination key, std::function<void()> action)
        : QObject(field), m_key(key), m_action(std::move(action)) {}

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
        if (!isKey || static_cast<QKeyEvent*>(event)->keyCombination() != m_key)
            return false;
        if (event->type() == QEvent::KeyPress)
            m_action();
        event->accept();
        return true;
    }

private:
    QKeyCombination m_key;
    std::function<void()> m_action;
};

class LinkButton : public QToolButton {
public:
    QSize sizeHint() const override { return fontMetrics().size(0, text()) + QSize(8, 4); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        if (isChecked())
            fillRounded(painter, rect(), colourOf(Surface::Chosen, palette()), 4);
        if (hasFocus())
            drawFocus(painter, rect(), palette());
        painter.setPen(underMouse() || isChecked() ? palette().windowText().color() : quietText(palette()));
        painter.drawText(rect(), Qt::AlignCenter, text());
    }
};

} // namespace

void onKey(QWidget* field, QKeyCombination key, const std::function<void()>& action) {
    field->installEventFilter(new KeyFilter(field, key, action));
}

QPushButton* makeButton(const QString& text, const QString& help, const std::function<void()>& onClick) {
    auto* button = new QPushButton(text);
    button->setToolTip(asRichText(help));
    // A click leaves the focus on the slider, so that its keys keep working.
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QPushButton::clicked, button, onClick);
    return button;
}

QToolButton* makeSignButton(const QString& sign, const QString& name, const std::function<void()>& onClick) {
    auto* button = new QToolButton;
    button->setText(sign);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    button->setFixedSize(QSize(1, 1) * spacing::controlHeight);
    button->setAccessibleName(name);
    button->setToolTip(name);
    QObject::connect(button, &QToolButton::clicked, button, onClick);
    return button;
}

QCheckBox* makeCheckBox(const QString& text, const QString& help, bool checked) {
    auto* box = new QCheckBox(text);
    box->setToolTip(asRichText(help));
    box->setFocusPolicy(Qt::TabFocus);
    box->setChecked(checked);
    return box;
}

QPlainTextEdit* makeTextPage(const QString& name) {
    auto* page = new QPlainTextEdit;
    page->setAccessibleName(name);
    page->setReadOnly(true);
    page->setFont(codeFont());
    page->setMinimumHeight(30);
    return page;
}

QTreeWidget* makeTable(const QString& name, const QStringList& headings) {
    auto* table = new QTreeWidget;
    table->setAccessibleName(name);
    table->setHeaderLabels(headings);
    table->setItemDelegate(new RoomyCells(table));
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setAlternatingRowColors(true);
    table->setFrameShape(QFrame::NoFrame);
    return table;
}

void fillRows(QTreeWidget* table, const QList<QStringList>& rows) {
    while (table->topLevelItemCount() > rows.size())
        delete table->takeTopLevelItem(table->topLevelItemCount() - 1);
    for (int row = 0; row < rows.size(); ++row) {
        QTreeWidgetItem* item =
            row < table->topLevelItemCount() ? table->topLevelItem(row) : new QTreeWidgetItem(table);
        for (int column = 0; column < rows[row].size(); ++column)
            item->setText(column, rows[row][column]);
    }
}

QHBoxLayout* makeRow(const QList<QWidget*>& widgets) {
    auto* row = new QHBoxLayout;
    row->setSpacing(spacing::gap);
    for (QWidget* widget : widgets) {
        if (widget == nullptr)
            row->addStretch(1);
        else
            row->addWidget(widget);
    }
    return row;
}

QVBoxLayout* makeColumn(QWidget* owner, int spacing) {
    auto* column = new QVBoxLayout(owner);
    column->setContentsMargins({});
    column->setSpacing(spacing);
    return column;
}

void addSection(QVBoxLayout* layout, const QString& title, const QString& help, const QList<QWidget*>& parts) {
    layout->addSpacing(spacing::section);
    Label* heading = Label::section(title);
    heading->setContentsMargins(0, 0, 0, 3);
    for (QWidget* part : QList<QWidget*>{heading} + parts) {
        part->setToolTip(asRichText(help));
        layout->addWidget(part);
    }
}

QVBoxLayout* makePageLayout(QWidget* page) {
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(spacing::margin, 8, spacing::margin, 8);
    layout->setSpacing(spacing::gap);
    return layout;
}

QToolButton* makeLink(const QString& text, const QString& help, TypeSize size) {
    auto* link = new LinkButton;
    link->setText(text);
    link->setToolTip(asRichText(help));
    link->setFont(fontOf(size));
    link->setFocusPolicy(Qt::TabFocus);
    link->setCursor(Qt::PointingHandCursor);
    link->setAttribute(Qt::WA_Hover);
    return link;
}

QWidget* makeRule(Qt::Orientation orientation) {
    auto* rule = new QWidget;
    rule->setAutoFillBackground(true);
    rule->setBackgroundRole(QPalette::Mid);
    orientation == Qt::Horizontal ? rule->setFixedHeight(1) : rule->setFixedWidth(1);
    return rule;
}

namespace {

/// Asks for the height of what it holds, which a QScrollArea measures only once.
class Column : public QScrollArea {
public:
    QSize sizeHint() const override { return widget()->sizeHint(); }

protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::LayoutRequest)
            updateGeometry();
        return QScrollArea::event(event);
    }
};

} // namespace

QWidget* sideColumn(QWidget* content, int width) {
    auto* page = new QWidget;
    QVBoxLayout* layout = makePageLayout(page);
    layout->setContentsMargins(spacing::margin, 10, spacing::margin, 4);
    layout->setSpacing(0);
    layout->addWidget(content);
    layout->addStretch();

    auto* column = new Column;
    column->setWidget(page);
    column->setWidgetResizable(true);
    column->setFrameShape(QFrame::NoFrame);
    column->setFocusPolicy(Qt::NoFocus);
    column->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    column->setFixedWidth(width);
    return column;
}

QWidget* stacked(const QList<QWidget*>& widgets, const QWidget* growing) {
    auto* stack = new QWidget;
    auto* layout = new QVBoxLayout(stack);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* widget : widgets)
        layout->addWidget(widget, widget == growing ? 1 : 0);
    return stack;
}

} // namespace umatscope
