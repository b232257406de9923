#pragma once

#include "gui/cli/Options.h"

namespace umatscope {

/// One command-line option. The parser, its errors and the help all come from this.
struct OptionSpec {
    /// The long name is last.
    QStringList names;
    /// Empty for a flag.
    QString valueName;
    /// What it accepts, in words. It stands for "%values" in the help.
    QString values;
    QString help;
    QList<Command> commands;
    /// Stores the value, and tells whether it was acceptable.
    std::function<bool(Options&, const std::string&)> apply;
    /// Whether each use counts, and not only the last.
    bool repeats = false;
};

QList<OptionSpec> optionTable();

} // namespace umatscope
