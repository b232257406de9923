#pragma once

#include "gui/cli/Command.h"

namespace umatscope {

/// The command that a command line asks for, which can be one that prints the help or the version. `arguments` start
/// with the program's name, and need not be UTF-8. Numbers never depend on the locale.
std::unique_ptr<Command> parseCommandLine(std::vector<std::string> arguments, CommandMaker makeWindow);

} // namespace umatscope
