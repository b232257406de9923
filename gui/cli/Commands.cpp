#include "gui/cli/Commands.h"

namespace umatscope {

ExitStatus runCommand(const Options& options) {
    switch (options.command) {
    case Command::Run:
        return thresholdImages(options);
    case Command::Code:
        return printCode(options);
    case Command::Tune:
        return tuneImage(options);
    case Command::CacheList:
        return listCache(options);
    case Command::CacheClear:
        return clearCache(options);
    case Command::CacheCompare:
        return compareCache(options);
    case Command::Watch:
        return watchProgram(options);
    case Command::Replay:
        return replayCapture(options);
    case Command::Summary:
        return summariseRecord(options);
    case Command::Devices:
        return options.check ? checkDevices(options) : listDevices(options);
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
