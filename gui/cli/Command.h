#pragma once

#include "engine/base/Files.h"
#include "engine/platform/Process.h"
#include "gui/cli/Console.h"

#include <QList>
#include <functional>

namespace umatscope {

/// One command-line option. The parser, its errors and the help all come from this.
struct Option {
    /// The long name is last.
    QStringList names;
    /// Empty for a flag.
    QString valueName;
    /// What it accepts, in words. It stands for "%values" in the help.
    QString values;
    QString help;
    /// Stores the value, and tells whether it was acceptable.
    std::function<bool(const std::string&)> apply;
    /// Whether each use counts, and not only the last.
    bool repeats = false;
    /// It comes from the table of operations, and a command's help only names it.
    bool isOfChain = false;
};

// The targets must outlive these options.
Option flagOption(const QString& name, const QString& help, bool& target);
Option fileOption(const QString& name, const QString& help, Path& target);
Option jsonOption(bool& target);

/// Nothing unless the text is a whole number from 1.
std::optional<int> countIn(const std::string& text);

/// For Option::apply. Tells whether there was a value to store.
template <class Target>
bool store(Target& target, const std::optional<std::type_identity_t<Target>>& value) {
    target = value.value_or(target);
    return value.has_value();
}

/// What a command line holds beside the values of its options.
struct Given {
    std::vector<Path> operands;
    /// What follows "--" after "watch".
    std::vector<std::string> program;
    /// The long names of the options.
    QStringList options;
    /// Those of the chain, each with its value.
    std::vector<std::string> chainWords;
};

/// One command with its options. All its functions throw Error, which for a wrong command line is one of usage.
class Command {
public:
    virtual ~Command() = default;

    /// They store into this object, in this order.
    virtual QList<Option> options() = 0;
    /// Follows once the options are stored.
    virtual void complete(const Given& /*given*/) {}
    virtual ExitStatus run() = 0;
    /// Such a command makes Qt's application object itself.
    virtual bool opensWindow() const { return false; }
};

using CommandMaker = std::unique_ptr<Command> (*)();

std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeCodeCommand();
std::unique_ptr<Command> makeTuneCommand();
std::unique_ptr<Command> makeCacheListCommand();
std::unique_ptr<Command> makeCacheClearCommand();
std::unique_ptr<Command> makeCacheCompareCommand();
std::unique_ptr<Command> makeWatchCommand();
std::unique_ptr<Command> makeSummaryCommand();
std::unique_ptr<Command> makeReplayCommand();
std::unique_ptr<Command> makeCheckCommand();
std::unique_ptr<Command> makeDevicesCommand();
std::unique_ptr<Command> makeCamerasCommand();

/// The options are ours alone, so Qt sees only the program's path. Newer versions of Qt find its folder by that word.
struct QtArguments {
    std::string name = thisProgram().string();
    int count = 1;
    std::array<char*, 2> words{name.data(), nullptr};
};

} // namespace umatscope
