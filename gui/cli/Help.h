#pragma once

#include "gui/cli/Command.h"

namespace umatscope {

/// A command as the parser and the help know it.
struct CommandRow {
    /// Empty for the window.
    QStringList words;
    QString operands;
    /// Such as "an image". Empty if it needs no operand.
    QString needed;
    qsizetype mostOperands;
    QString summary;
    CommandMaker make;

    QString title() const { return words.isEmpty() ? "the window" : '"' + words.join(' ') + '"'; }
};

/// The commands, on one screen.
QString overview(const QList<CommandRow>& table);
QString helpOf(const CommandRow& row);
/// That of every command, and the chain's options in full.
QString wholeHelp(const QList<CommandRow>& table);

} // namespace umatscope
