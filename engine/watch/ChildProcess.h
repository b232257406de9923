#pragma once

#include "engine/base/Files.h"

#include <csignal>
#include <map>
#include <optional>
#include <vector>

#include <sys/wait.h>

namespace umatscope {

/// How to start a program. What is not said here is inherited.
struct Spawn {
    /// Its first word is looked up in PATH. No shell sees it.
    std::vector<std::string> command;
    /// A variable with no value is removed.
    std::map<std::string, std::optional<std::string>> environment;
    /// Our descriptors, by the numbers that they get.
    std::map<int, int> streams;
    sigset_t blockedSignals{};
};

/// A program that we have started. It goes on if this object ends.
class ChildProcess {
public:
    /// Throws Error, with the cause, if it cannot start.
    explicit ChildProcess(const Spawn& spawn);

    int id() const { return m_id; }
    /// What waitpid gave, once it has ended. It also reaps any other child of ours.
    std::optional<int> poll();

private:
    pid_t m_id = 0;
    std::optional<int> m_status;
};

std::vector<int> descendantsOf(int ancestor);

} // namespace umatscope
