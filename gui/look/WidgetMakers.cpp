#include "gui/look/WidgetMakers.h"

#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/Theme.h"

#include <QKeyEvent>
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

class EscapeFilter : public QObject {
public:
    EscapeFilter(QWidget* field, std::function<void()> undo) : QObject(field), m_undo(std::move(undo)) {}

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
        if (!isKey || static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)
            return false;
        if (event->type() == QEvent::KeyPress)
            m_undo();
        event->accept();
        return true;
    }

private:
    std::function<void()> m_undo;
};

} // namespace

void onEscape(QWidget* field, const std::function<void()>& undo) {
    field->installEventFilter(new EscapeFilter(field, undo));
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
    button->setFixedSize(QSize(1, 1) * (button->fontMetrics().height() + 5));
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
    row->setSpacing(6);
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
    layout->addSpacing(7);
    for (QWidget* part : QList<QWidget*>{Label::heading(title)} + parts) {
        part->setToolTip(asRichText(help));
        layout->addWidget(part);
    }
}

QVBoxLayout* makePageLayout(QWidget* page) {
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(10, 6, 10, 2);
    layout->setSpacing(5);
    return layout;
}

} // namespace umatscope
