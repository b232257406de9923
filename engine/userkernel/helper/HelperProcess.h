#pragma once

#include "engine/platform/Link.h"
#include "engine/platform/Process.h"
#include "engine/platform/Streams.h"
#include "engine/userkernel/helper/Protocol.h"

#include <functional>
#include <stop_token>

namespace umatscope {

/// A kernel has ended its process, or a GPU has refused one of its accesses.
class KernelCrash : public Error {
public:
    using Error::Error;
};

/// How to wait for a job.
struct Patience {
    /// For each launch.
    double seconds = 0;
    std::stop_token stop;
    std::function<void()> onCompile;
    /// A crash may then come from its cache.
    bool isOnPocl = false;
};

/// This executable, started again as the helper. It is killed with this object, or with the thread that made it.
class HelperProcess {
public:
    /// Throws Error if it cannot start.
    HelperProcess() : HelperProcess(Link::forChild()) {}
    HelperProcess(const HelperProcess&) = delete;
    HelperProcess& operator=(const HelperProcess&) = delete;
    ~HelperProcess() { m_process.kill(); }

    const Link& link() const { return m_link; }
    /// An idle helper has nothing to say, unless it has died or has been given up.
    bool isUsable() const { return !m_link.waitForMessage({}); }
    /// The end of the job that was sent last. Throws Error with the cause of any failure, and gives the process up
    /// after a crash, an overrun, a time-out or a stop.
    HelperReply await(const Patience& patience);
    /// Any reply, within that time.
    HelperReply nextReply(double limitSeconds, const Patience& patience = {}, bool isLaunching = false);

    /// What it has written to its standard output since the last call, or more than UserKernelRun::mostPrinted of it.
    std::string takePrinted() const { return m_output.take(); }
    /// For a helper whose link has closed: how it ended, such as "Segmentation fault".
    std::string causeOfDeath();

private:
    explicit HelperProcess(std::pair<Link, Handle> ends);
    /// Ends the process, and gives what it has printed.
    ErrorDetails giveUp(ErrorDetails details = {});

    LossyPipe m_output;
    Link m_link;
    ChildProcess m_process;
};

} // namespace umatscope
