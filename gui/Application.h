#pragma once

#include "gui/cli/Console.h"

namespace umatscope {

/// Runs the command that the arguments name, or the window.
ExitStatus runApplication(int& argc, char** argv);

} // namespace umatscope
