#include "gui/headless/Commands.h"

namespace umatscope {

ExitStatus runCommand(const Options& options) {
    switch (options.command) {
    case Command::Run:
        return thresholdImages(options);
    case Command::Devices:
        return listDevices(options);
    case Command::Version:
        printLine("umatscope " UMATSCOPE_VERSION);
        break;
    case Command::Help:
    case Command::Window:
        printLine(helpText());
        break;
    }
    return ExitStatus::Success;
}

} // namespace umatscope
