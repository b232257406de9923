#pragma once

#include "gui/cli/Console.h"
#include "gui/cli/Options.h"

namespace umatscope {

/// Runs any command but the window. Throws Error on a failure that ends the whole command.
ExitStatus runCommand(const Options& options);

ExitStatus thresholdImages(const Options& options);
ExitStatus printCode(const Options& options);
ExitStatus listDevices(const Options& options);
ExitStatus checkDevices(const Options& options);
ExitStatus tuneImage(const Options& options);
ExitStatus listCache(const Options& options);
ExitStatus clearCache(const Options& options);
ExitStatus compareCache(const Options& options);
ExitStatus watchProgram(const Options& options);
ExitStatus replayCapture(const Options& options);
ExitStatus summariseRecord(const Options& options);

} // namespace umatscope
