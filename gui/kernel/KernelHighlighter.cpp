#include "gui/kernel/KernelHighlighter.h"

#include "gui/look/Theme.h"

#include <QApplication>
#include <QRegularExpression>

namespace umatscope {

namespace {

const auto& colouringRules() {
    static const std::array<std::pair<QRegularExpression, Tone>, 4> rules{{
        {QRegularExpression(
             R"(\b(?:(?:__)?(?:kernel|global|local|constant|private)|const|volatile|restrict|if|else|for|while|do|switch|case|default|break|continue|return|sizeof|typedef|struct|union)\b)"),
         Tone::Disk},
        {QRegularExpression(
             R"(\b(?:(?:u?(?:char|short|int|long)|half|float|double)(?:2|3|4|8|16)?|void|bool|size_t|T1?)\b)"),
         Tone::Memory},
        {QRegularExpression(R"(\b\d[\w.]*)"), Tone::Failed},
        {QRegularExpression(R"(^\s*#\s*\w+)"), Tone::Compiled},
    }};
    return rules;
}

} // namespace

bool KernelHighlighter::isColoured(const QString& word) {
    return std::ranges::any_of(colouringRules(), [&](const auto& rule) { return word.contains(rule.first); });
}

void KernelHighlighter::highlightBlock(const QString& line) {
    const QPalette palette = QApplication::palette();
    for (const auto& [pattern, tone] : colouringRules()) {
        for (const QRegularExpressionMatch& match : pattern.globalMatch(line))
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      colourOf(tone, palette));
    }
    markComments(line, quietText(palette));
}

void KernelHighlighter::markComments(const QString& line, const QColor& colour) {
    constexpr int insideComment = 1;
    static const QRegularExpression comment(R"(//.*|/\*.*?(?:\*/|(?<open>$)))");
    // A comment that continues from the line above is read as if it began here.
    const QString opener = previousBlockState() == insideComment ? "/*" : "";
    setCurrentBlockState(0);
    for (const QRegularExpressionMatch& match : comment.globalMatch(opener + line)) {
        const auto start = static_cast<int>(std::max<qsizetype>(0, match.capturedStart() - opener.size()));
        setFormat(start, static_cast<int>(match.capturedEnd() - opener.size()) - start, colour);
        setCurrentBlockState(match.hasCaptured("open") ? insideComment : 0);
    }
}

} // namespace umatscope
