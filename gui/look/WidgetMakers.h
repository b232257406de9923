#pragma once

#include <QBoxLayout>
#include <QCheckBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>
#include <QTreeWidget>

#include "gui/look/Theme.h"
#include <functional>

namespace umatscope {

// Stock widgets, set up the way that every panel wants them.

QPushButton* makeButton(const QString& text, const QString& help, const std::function<void()>& onClick);
/// A flat button that shows one sign. `name` is its tooltip and what a screen reader says.
QToolButton* makeSignButton(const QString& sign, const QString& name, const std::function<void()>& onClick);
QCheckBox* makeCheckBox(const QString& text, const QString& help, bool checked = false);

/// Calls `action` when the key is pressed in a field, in place of the window's own shortcut.
void onKey(QWidget* field, QKeyCombination key, const std::function<void()>& action);

/// Read-only plain text in a fixed-width font.
QPlainTextEdit* makeTextPage(const QString& name);

/// A flat table whose rows can be selected.
QTreeWidget* makeTable(const QString& name, const QStringList& headings);

/// Sets the texts of a table's rows. It reuses them, which keeps the scroll position.
void fillRows(QTreeWidget* table, const QList<QStringList>& rows);

/// Widgets side by side. A null one is a gap that takes the spare width.
QHBoxLayout* makeRow(const QList<QWidget*>& widgets);

/// Widgets one above the other, with no margins.
QVBoxLayout* makeColumn(QWidget* owner, int spacing);

/// A heading with its parts, which all get `help` as their tooltip.
void addSection(QVBoxLayout* layout, const QString& title, const QString& help, const QList<QWidget*>& parts);

/// The column that a page is laid out in.
QVBoxLayout* makePageLayout(QWidget* page);

/// Quiet words that act as a button, for what is rarely needed.
QToolButton* makeLink(const QString& text, const QString& help, TypeSize size = TypeSize::Body);

/// A thin line between two parts of the window.
QWidget* makeRule(Qt::Orientation orientation);

/// A column `width` wide, which scrolls only where the screen is too low for it.
QWidget* sideColumn(QWidget* content, int width);

/// The widgets from top to bottom with no gaps. `growing` gets the spare height.
QWidget* stacked(const QList<QWidget*>& widgets, const QWidget* growing);

} // namespace umatscope
