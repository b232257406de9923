#include "gui/program/calls/SourceExcerpt.h"

#include "engine/watch/PlaceFinder.h"
#include "gui/core/Format.h"
#include "gui/look/Theme.h"

#include <QTextBlock>

namespace umatscope {

SourceExcerpt::SourceExcerpt() {
    setAccessibleName("Source line");
    setReadOnly(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setFont(codeFont(TypeSize::Small));
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(0);
    setFixedHeight(5 * qCeil(QFontMetricsF(font()).lineSpacing()) + 2);
    viewport()->setAutoFillBackground(false);
}

void SourceExcerpt::display(const Line& line) {
    if (std::exchange(m_line, &line) == &line)
        return;
    const std::string text = sourceText(line.file);
    const auto number = static_cast<int>(line.number);
    const auto codeAt = [&](int at) { return qs(lineOfText(text, at)).simplified(); };
    const QString ran = qs(line.code).simplified();
    // A record lacks the comments and strings, unless 0.3.0 wrote it. The file has them, if the line is still the same.
    const bool isCurrent =
        !ran.isEmpty() &&
        std::ranges::any_of(
            std::array{withoutPrivateText(text, SourceSyntax::Python), withoutPrivateText(text, SourceSyntax::C), text},
            [&](const std::string& form) {
                return qs(lineOfText(form, number)).simplified().startsWith(ran.chopped(1));
            });
    // The neighbours get one row each, so that the line itself has room.
    const auto row = [&](int at) {
        return fontMetrics().elidedText(QString::number(at) + ' ' + codeAt(at), Qt::ElideRight, 246);
    };
    QStringList rows{line.file.empty() ? "No line is known. C++ needs debug information (-g)."
                                       : QString::number(number) + ' ' + (isCurrent ? codeAt(number).left(200) : ran)};
    if (isCurrent && number > 1)
        rows.prepend(row(number - 1));
    if (isCurrent)
        rows << row(number + 1) << row(number + 2);
    setPlainText(rows.join('\n'));
    QTextEdit::ExtraSelection mark{QTextCursor(document()->findBlockByNumber(isCurrent && number > 1 ? 1 : 0))};
    mark.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    QColor wash = accentOf(palette());
    wash.setAlphaF(0.25F);
    mark.format.setBackground(wash);
    setExtraSelections(line.file.empty() ? QList<QTextEdit::ExtraSelection>() : QList{mark});
    setToolTip(asRichText(qs(line.file)));
}

} // namespace umatscope
