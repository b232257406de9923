#include "engine/platform/Children.h"

#include <csignal>

namespace umatscope {

// The child's own call of endWithParent is all that it takes.
void treatAsHelper(int /*process*/) {}

void askToEnd(int process) {
    if (process > 0)
        kill(process, SIGTERM);
}

} // namespace umatscope
