#pragma once

#include "engine/platform/Files.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace umatscope {

/// How to start a program. What is not said here is inherited.
struct Spawn {
    /// Its first word is looked up in PATH. No shell sees it.
    std::vector<std::string> command;
    /// A variable with no value is removed.
    std::map<std::string, std::optional<std::string>> environment;
    /// Our handles, by the streams that they become: 1 is standard output, and 2 standard error.
    std::map<int, int> streams;
    /// A bit for each, from signal 1. See SignalRelay.
    std::uint64_t blockedSignals = 0;
    /// This very executable is started, and the command's first word is only its title.
    bool isThisProgram = false;
    /// It calls endWithParent.
    bool isHelper = false;
};

/// How a process has ended.
struct Ending {
    /// As a shell gives it, so 128 plus a signal.
    int status = 0;
    /// Empty unless a signal or an exception has ended it. They are such as "signal 11" and "Segmentation fault".
    std::string cause;
    std::string causeName;
};

/// A program that we have started. It goes on if this object ends.
class ChildProcess {
public:
    /// Throws Error, with the cause, if it cannot start.
    explicit ChildProcess(const Spawn& spawn);

    int id() const { return m_id; }
    /// Nothing while it runs. It also reaps any other child of ours.
    const std::optional<Ending>& poll();
    /// Ends it at once, unless it has ended already, and waits for that.
    const Ending& kill();

private:
    int m_id = 0;
    /// Only Windows has one.
    Handle m_process;
    std::optional<Ending> m_ending;
};

Path thisProgram();
bool isRunning(int process);
/// It grows by one in the child of a fork, once this function has been called.
int forkGeneration();
/// Whether this process is the child of such a fork, before which anything had loaded an OpenCL driver.
bool inheritsOpenClDriver();

/// Makes the orphans of our children our own, within the reach of endDescendants.
void adoptOrphans();
/// Asks them to end, or with `byForce` kills them.
void endDescendants(bool byForce);

/// However the thread that started this process ends, so does the process. Its crashes leave no file and no dialog.
void endWithParent();
/// For lists of processes.
void nameThisProcess(const char* name);

/// The library stays loaded, since unloading a driver is not safe.
bool canLoadLibrary(const char* name);

} // namespace umatscope
