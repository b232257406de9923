#pragma once

#include "engine/platform/Link.h"
#include "engine/platform/Process.h"
#include "engine/platform/Streams.h"

namespace umatscope {

/// This executable, started again as the helper. It is killed with this object, or with the thread that made it.
class HelperProcess {
public:
    HelperProcess() : HelperProcess(Link::forChild()) {}
    HelperProcess(const HelperProcess&) = delete;
    HelperProcess& operator=(const HelperProcess&) = delete;
    ~HelperProcess() { m_process.kill(); }

    const Link& link() const { return m_link; }
    /// What it has written to its standard output since the last call, or more than OwnRun::mostPrinted of it.
    std::string takePrinted() const { return m_output.take(); }
    /// For a helper whose link has closed: how it ended, such as "Segmentation fault".
    std::string causeOfDeath();

private:
    explicit HelperProcess(std::pair<Link, Handle> ends);

    LossyPipe m_output;
    Link m_link;
    ChildProcess m_process;
};

} // namespace umatscope
