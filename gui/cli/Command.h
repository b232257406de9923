#pragma once

#include "engine/base/Files.h"
#include "engine/platform/Process.h"
#include "engine/recipe/options/Option.h"
#include "gui/cli/Console.h"

#include <QList>
#include <memory>
#include <set>

namespace umatscope {

/// The target must outlive the option.
inline Option jsonOption(bool& target) {
    return flagOption("json", "Print one JSON object a line.", target);
}

/// What a command line holds beside the values of its options.
struct Given {
    std::vector<Path> operands;
    /// What follows "--" after "watch".
    std::vector<std::string> program;
    /// The long names of the options.
    std::set<std::string> options;
    /// Those of the chain, each with its value.
    std::vector<std::string> chainWords;
};

/// One command with its options. All its functions throw Error, which for a wrong command line is one of usage.
class Command {
public:
    virtual ~Command() = default;

    /// They store into this object, in this order.
    virtual Options options() = 0;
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
std::unique_ptr<Command> makeProfileCommand();
std::unique_ptr<Command> makeDevicesCommand();
std::unique_ptr<Command> makeCamerasCommand();

/// The options are ours alone, so Qt sees only the program's path. Newer versions of Qt find its folder by that word.
struct QtArguments {
    std::string name = thisProgram().string();
    int count = 1;
    std::array<char*, 2> words{name.data(), nullptr};
};

} // namespace umatscope
