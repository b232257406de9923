#include "gui/cli/Help.h"

#include "engine/recipe/options/ChainOptions.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

/// The pieces behind `line`, going on at that column where a line is full.
QString wrapped(QString line, const QStringList& pieces, int column) {
    constexpr int lineLength = 80;
    QString text;
    for (const QString& piece : pieces) {
        if (line.size() + piece.size() >= lineLength)
            text += std::exchange(line, QString(column, ' ')) + '\n';
        line += ' ' + piece;
    }
    return text + line + '\n';
}

QString formOf(const Option& option) {
    return qs((option.names.size() > 1 ? '-' + option.names.front() + ", --" : "--") + option.name() + ' ' +
              option.valueName);
}

QString linesOf(const Option& option) {
    constexpr int column = 21;
    return wrapped(("  " + formOf(option)).leftJustified(column),
                   qs(option.help).replace("%values", qs(option.values)).split(' '), column);
}

QString usageOf(const CommandRow& row) {
    return ("umatscope " + row.words.join(' ') + ' ' + row.operands).simplified();
}

QString sectionOf(const CommandRow& row, bool isAlone) {
    QString text = usageOf(row) + '\n' + row.summary + ".\n\n";
    QStringList ofChain;
    for (const Option& option : row.make()->options()) {
        if (option.isOfChain)
            ofChain << formOf(option) + ',';
        else
            text += linesOf(option);
    }
    if (ofChain.isEmpty())
        return text;
    ofChain.last().chop(1);
    return text + (isAlone ? "\nOf the chain, as \"umatscope --help-all\" explains:\n" : "\nOf the chain:\n") +
           wrapped(" ", ofChain, 1);
}

} // namespace

QString overview(const QList<CommandRow>& table) {
    QString text = "UMatScope thresholds images on an OpenCL device, and shows what each run cost.\n\n";
    for (const CommandRow& row : table.last(1) + table.first(table.size() - 1))
        text += "  " + usageOf(row).leftJustified(33) + ' ' + row.summary + '\n';
    return text + "\n  umatscope COMMAND --help          Print a command's options"
                  "\n  umatscope --help-all              Print all options, and those of the window"
                  "\n  umatscope --version               Print the version\n"
                  "\nThe exit status is 0 on success, 1 on a failure and 2 on wrong usage."
                  "\n\"check\" ends with 3 if it is unfinished, and \"watch\" with its program's status.";
}

QString helpOf(const CommandRow& row) {
    return sectionOf(row, true).trimmed();
}

QString wholeHelp(const QList<CommandRow>& table) {
    QString text = overview(table) + "\n\n";
    for (const CommandRow& row : table)
        text += sectionOf(row, false) + '\n';
    text += "The chain's options:\n\n";
    Recipe unused;
    for (const Option& option : chainOptions(unused))
        text += linesOf(option);
    return text.trimmed();
}

} // namespace umatscope
