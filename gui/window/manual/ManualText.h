#pragma once

#include <QString>
#include <QUrl>

#include <vector>

namespace umatscope {

// The pages of docs/ that are built into the program. Their addresses start with "qrc:/docs/".

/// The first page, whose headings and links give the order of all others.
QUrl manualHome();
/// The Markdown of a page. A kernel's source becomes one block of code.
QString manualMarkdown(const QUrl& page);
/// The fragment by which a link names a heading.
QString anchorOf(const QString& heading);

struct ManualEntry {
    QString title;
    /// It is empty for the heading of a group of pages.
    QUrl address;
};

std::vector<ManualEntry> manualContents();

/// The text from one heading up to the next.
struct ManualSection {
    QUrl address;
    QString pageTitle;
    QString heading;
    QString text;
};

/// The sections that contain all the words, in any case. Those that have them in a heading come first.
std::vector<ManualSection> searchManual(const QStringList& words);

} // namespace umatscope
