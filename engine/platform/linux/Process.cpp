#include "engine/platform/Process.h"

#include "engine/platform/Error.h"
#include "engine/platform/linux/SignalSet.h"

#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace umatscope {
namespace {

std::atomic<std::size_t> librariesAtFork;

/// In the order of their loading.
std::vector<std::string> loadedLibraries() {
    std::vector<std::string> loaded;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* names) {
            static_cast<std::vector<std::string>*>(names)->emplace_back(library->dlpi_name);
            return 0;
        },
        &loaded);
    return loaded;
}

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

/// It still leads to this program once a newer one has replaced its file.
constexpr const char* ownExecutable = "/proc/self/exe";

Ending endingOf(int status) {
    return WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), "signal " + std::to_string(WTERMSIG(status)),
                                        strsignal(WTERMSIG(status))}
                               : Ending{WEXITSTATUS(status)};
}

std::vector<int> descendantsOf(int ancestor) {
    std::multimap<int, int> children;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
        // The line is: number (name) state parent. The name can hold anything.
        std::string line;
        std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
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

} // namespace

ChildProcess::ChildProcess(const Spawn& spawn) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    for (const auto& [number, descriptor] : spawn.streams)
        posix_spawn_file_actions_adddup2(&actions, descriptor, number);
    const sigset_t blocked = signalSetOf(spawn.blockedSignals);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    std::vector<std::string> command = spawn.command;
    std::vector<std::string> environment = environmentFor(spawn);
    const int status = posix_spawnp(&m_id, spawn.isThisProgram ? ownExecutable : command.at(0).c_str(), &actions,
                                    &attributes, pointersTo(command).data(), pointersTo(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (status != 0)
        throw Error("cannot start " + command.front() + ": " + std::generic_category().message(status));
}

const std::optional<Ending>& ChildProcess::poll() {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (ended == m_id)
            m_ending = endingOf(status);
    }
    return m_ending;
}

const Ending& ChildProcess::kill() {
    if (int status = 0; !m_ending) {
        ::kill(m_id, SIGKILL);
        while (waitpid(m_id, &status, 0) < 0 && errno == EINTR) {
        }
        m_ending = endingOf(status);
    }
    return *m_ending;
}

Path thisProgram() {
    return std::filesystem::read_symlink(ownExecutable);
}

int forkGeneration() {
    static std::atomic<int> generation;
    [[maybe_unused]] static const int registered =
        pthread_atfork([] { librariesAtFork = loadedLibraries().size(); }, nullptr, [] { ++generation; });
    return generation;
}

bool inheritsOpenClDriver() {
    std::vector<std::string> loaded = loadedLibraries();
    loaded.resize(forkGeneration() == 0 ? 0 : std::min(loaded.size(), librariesAtFork.load()));
    // Every driver has this function, and so have the loaders.
    return std::ranges::any_of(loaded, [](const std::string& name) {
        const std::unique_ptr<void, int (*)(void*)> library(dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD), dlclose);
        Dl_info owner{};
        return library && dladdr(dlsym(library.get(), "clGetExtensionFunctionAddress"), &owner) != 0 &&
               !Path(owner.dli_fname).filename().string().starts_with("libOpenCL");
    });
}

bool isRunning(int process) {
    std::error_code ignored;
    return exists(Path("/proc") / std::to_string(process) / "exe", ignored);
}

void adoptOrphans() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void endDescendants(bool byForce) {
    for (const int process : descendantsOf(getpid()))
        kill(process, byForce ? SIGKILL : SIGTERM);
}

void endWithParent() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
}

void nameThisProcess(const char* name) {
    prctl(PR_SET_NAME, name);
}

bool canLoadLibrary(const char* name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL) != nullptr;
}

} // namespace umatscope
