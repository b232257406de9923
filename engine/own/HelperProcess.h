#pragma once

#include "engine/own/Link.h"

#include <sys/types.h>

namespace umatscope {

/// This executable, started again as the helper. It is killed with this object, or with the thread that made it.
class HelperProcess {
public:
    HelperProcess();
    HelperProcess(const HelperProcess&) = delete;
    HelperProcess& operator=(const HelperProcess&) = delete;
    ~HelperProcess();

    const Link& link() const { return *m_link; }

    /// What it has written to its standard output since the last call, or more than OwnRun::mostPrinted of it.
    std::string takePrinted() const;

    /// For a helper whose link has closed: how it ended, such as "Segmentation fault".
    std::string causeOfDeath();

private:
    int killAndReap();

    pid_t m_pid = 0;
    /// A pipe that drops what does not fit. What it holds outlives a crash.
    Descriptor m_output;
    std::optional<Link> m_link;
};

} // namespace umatscope
