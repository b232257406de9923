#pragma once

#include "gui/cli/Command.h"

namespace umatscope {

std::unique_ptr<Command> makeWindowCommand();

} // namespace umatscope
