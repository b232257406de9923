#include "engine/watch/ChildProcess.h"

#include "engine/base/Error.h"
#include "engine/base/ScopeExit.h"

#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

namespace umatscope {
namespace {

std::vector<std::string> environmentFor(const Spawn& spawn) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string text = *entry; !spawn.environment.contains(text.substr(0, text.find('='))))
            entries.push_back(text);
    }
    for (const auto& [name, value] : spawn.environment) {
        if (value)
            entries.push_back(name + '=' + *value);
    }
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

} // namespace

ChildProcess::ChildProcess(const Spawn& spawn) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    const ScopeExit cleanUp([&] {
        posix_spawn_file_actions_destroy(&actions);
        posix_spawnattr_destroy(&attributes);
    });
    for (const auto& [number, descriptor] : spawn.streams)
        posix_spawn_file_actions_adddup2(&actions, descriptor, number);
    posix_spawnattr_setsigmask(&attributes, &spawn.blockedSignals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    std::vector<std::string> command = spawn.command;
    std::vector<std::string> environment = environmentFor(spawn);
    if (const int status = posix_spawnp(&m_id, command.at(0).c_str(), &actions, &attributes, pointersTo(command).data(),
                                        pointersTo(environment).data()))
        throw Error("cannot start " + command.front() + ": " + std::generic_category().message(status));
}

std::optional<int> ChildProcess::poll() {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (ended == m_id)
            m_status = status;
    }
    return m_status;
}

std::vector<int> descendantsOf(int ancestor) {
    std::multimap<int, int> children;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
        // The line is: number (name) state parent. The name can hold anything.
        const std::string line = readFile(entry.path() / "stat").value_or("");
        std::istringstream rest(line.substr(line.rfind(')') + 1));
        char state = 0;
        int process = 0;
        if (int parent = 0; rest >> state >> parent && std::istringstream(line) >> process)
            children.emplace(parent, process);
    }
    std::vector<int> processes{ancestor};
    for (std::size_t i = 0; i < processes.size(); ++i) {
        while (const auto child = children.extract(processes[i]))
            processes.push_back(child.mapped());
    }
    return {processes.begin() + 1, processes.end()};
}

} // namespace umatscope
