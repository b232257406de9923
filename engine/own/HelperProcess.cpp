#include "engine/own/HelperProcess.h"

#include "engine/own/helper/Protocol.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace umatscope {

HelperProcess::HelperProcess() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0)
        throw Error("cannot start the helper process: " + systemErrorText());
    m_output = Descriptor(ends[0]);
    const Descriptor theirOutput(ends[1]);
    // Writes can leave half of each of its pages empty.
    fcntl(m_output.get(), F_SETPIPE_SZ, 2 * OwnRun::mostPrinted);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw Error("cannot start the helper process: " + systemErrorText());
    m_link.emplace(Descriptor(ends[0]));
    const Descriptor theirs(ends[1]);

    std::string title = "umatscope";
    std::string flag(helperFlag);
    const std::array<char*, 3> arguments{title.data(), flag.data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirOutput.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), helperSocket);
    const int status = posix_spawn(&m_pid, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (status != 0)
        throw Error("cannot start the helper process: " + std::generic_category().message(status));
}

HelperProcess::~HelperProcess() {
    killAndReap();
}

int HelperProcess::killAndReap() {
    int status = 0;
    if (m_pid > 0) {
        kill(m_pid, SIGKILL);
        while (waitpid(m_pid, &status, 0) < 0 && errno == EINTR) {
        }
    }
    m_pid = 0;
    return status;
}

std::string HelperProcess::takePrinted() const {
    std::string text;
    std::array<char, 4096> piece{};
    for (ssize_t count = 0;
         text.size() <= 2 * OwnRun::mostPrinted && (count = read(m_output.get(), piece.data(), piece.size())) > 0;)
        text.append(piece.data(), count);
    return text;
}

std::string HelperProcess::causeOfDeath() {
    const int status = killAndReap();
    return WIFSIGNALED(status) ? sigdescr_np(WTERMSIG(status)) : "exit status " + std::to_string(WEXITSTATUS(status));
}

} // namespace umatscope
