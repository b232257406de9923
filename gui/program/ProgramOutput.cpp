#include "gui/program/ProgramOutput.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"

#include <QFile>
#include <QRegularExpression>

namespace umatscope {

QString ProgramOutput::takeNew() {
    constexpr qint64 mostAtOnce = 32 << 10;
    // A text widget is slow on long lines.
    constexpr qsizetype longestLine = 1000;
    static const QRegularExpression terminalCodes(R"(\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*\x07|\r(?=\n))");
    QFile file(m_file);
    if (!file.open(QIODevice::ReadOnly))
        return {};
    const qint64 skipped = std::max<qint64>(0, file.size() - m_position - mostAtOnce);
    file.seek(m_position + skipped);
    QString fresh = m_decoder(file.read(mostAtOnce));
    m_position = file.pos();
    QString text = skipped > 0 ? "\n[" + qs(byteText(skipped)) + " not shown]\n" : "";
    for (const QChar c : std::as_const(fresh.remove(terminalCodes))) {
        const bool breaks = ++m_column > longestLine && !c.isLowSurrogate();
        if (breaks)
            text += '\n';
        m_column = c == '\n' || c == '\r' || breaks ? 0 : m_column;
        text += c.category() == QChar::Other_Control && !c.isSpace() ? QChar(QChar::ReplacementCharacter) : c;
    }
    return text;
}

} // namespace umatscope
