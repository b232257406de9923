#include "gui/window/manual/ManualText.h"

#include <QFile>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>

#include <algorithm>
#include <map>

namespace umatscope {
namespace {

std::vector<ManualSection> readSections() {
    std::vector<ManualSection> sections;
    for (const auto& [title, page] : manualContents()) {
        QTextDocument document;
        document.setMarkdown(manualMarkdown(page));
        for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
            if (block.blockFormat().headingLevel() > 0)
                sections.push_back({page.resolved('#' + anchorOf(block.text())), title, block.text()});
            else if (!sections.empty())
                sections.back().text += block.text() + '\n';
        }
    }
    return sections;
}

/// It is 0 if the section lacks one of the words.
qsizetype relevanceOf(const ManualSection& section, const QStringList& words) {
    constexpr qsizetype mostInText = 5;
    const QString phrase = words.join(' ');
    qsizetype sum = words.size() > 1 && section.text.contains(phrase, Qt::CaseInsensitive) ? 100 * mostInText : 0;
    for (const QString& word : words) {
        const qsizetype ofWord = (section.heading.contains(word, Qt::CaseInsensitive) ? 2 * mostInText : 0) +
                                 (section.pageTitle.contains(word, Qt::CaseInsensitive) ? 1 : 0) +
                                 std::min(section.text.count(word, Qt::CaseInsensitive), mostInText);
        if (ofWord == 0)
            return 0;
        sum += ofWord;
    }
    return sum;
}

} // namespace

QUrl manualHome() {
    return {"qrc:/docs/README.md"};
}

QString manualMarkdown(const QUrl& page) {
    QFile file(':' + page.path());
    const QString text = !page.isEmpty() && file.open(QIODevice::ReadOnly) ? file.readAll() : "";
    return page.path().endsWith(".cl") ? "```c\n" + text + "```" : text;
}

QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w -])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

std::vector<ManualEntry> manualContents() {
    static const QRegularExpression entry(R"(^(?:## (.+)|\| \[(.+?)\]\((.+?)\)))", QRegularExpression::MultilineOption);
    const QString home = manualMarkdown(manualHome());
    std::vector<ManualEntry> entries;
    for (const QRegularExpressionMatch& match : entry.globalMatch(home))
        entries.push_back(match.hasCaptured(1)
                              ? ManualEntry{match.captured(1)}
                              : ManualEntry{match.captured(2), manualHome().resolved(match.captured(3))});
    return entries;
}

std::vector<ManualSection> searchManual(const QStringList& words) {
    if (words.isEmpty())
        return {};
    static const std::vector<ManualSection> sections = readSections();
    std::multimap<qsizetype, const ManualSection*, std::greater<>> ranked;
    for (const ManualSection& section : sections) {
        if (const qsizetype relevance = relevanceOf(section, words); relevance > 0)
            ranked.emplace(relevance, &section);
    }
    std::vector<ManualSection> found;
    found.reserve(ranked.size());
    for (const auto& [relevance, section] : ranked)
        found.push_back(*section);
    return found;
}

} // namespace umatscope
