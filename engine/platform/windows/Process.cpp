#include "engine/platform/Process.h"

#include "engine/platform/Children.h"
#include "engine/platform/Error.h"
#include "engine/platform/Link.h"
#include "engine/platform/windows/Win32.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <memory>

namespace umatscope {
namespace {

/// So that CommandLineToArgvW and the C library read it back as it is.
std::string quotedForWindows(const std::string& word) {
    if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos)
        return word;
    std::string quoted = "\"";
    std::size_t slashes = 0;
    for (const char c : word) {
        quoted.append(c == '"' ? slashes + 1 : 0, '\\') += c;
        slashes = c == '\\' ? slashes + 1 : 0;
    }
    return quoted.append(slashes, '\\') + '"';
}

/// Windows ignores the case of a variable's name, and wants them in order.
struct IgnoringCase {
    bool operator()(const std::wstring& first, const std::wstring& second) const {
        return CompareStringOrdinal(first.c_str(), -1, second.c_str(), -1, TRUE) == CSTR_LESS_THAN;
    }
};

std::wstring environmentBlock(const std::map<std::string, std::optional<std::string>>& changes) {
    std::map<std::wstring, std::wstring, IgnoringCase> variables;
    const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> ours(GetEnvironmentStringsW(),
                                                                            FreeEnvironmentStringsW);
    for (std::wstring_view entry = ours.get(); !entry.empty(); entry = entry.end() + 1) {
        const std::size_t equals = entry.find('=', 1);
        variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
    for (const auto& [name, value] : changes) {
        variables.erase(wide(name));
        if (value)
            variables.emplace(wide(name), wide(*value));
    }
    std::wstring block;
    for (const auto& [name, value] : variables)
        block.append(name).append(L"=").append(value) += L'\0';
    return block;
}

HANDLE makeJob(DWORD limits) {
    HANDLE job = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION settings{};
    settings.BasicLimitInformation.LimitFlags = limits;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &settings, sizeof(settings));
    return job;
}

/// Its handle closes when this process ends, however that happens, which ends all that are in it.
HANDLE helpersJob() {
    static HANDLE job = makeJob(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION);
    return job;
}

HANDLE descendantsJob() {
    static HANDLE job = makeJob(JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    return job;
}

/// A process that an exception has ended has its code for a status.
Ending endingOf(const Handle& process) {
    static const std::map<DWORD, const char*> exceptions{{STATUS_ACCESS_VIOLATION, "Access violation"},
                                                         {STATUS_ILLEGAL_INSTRUCTION, "Illegal instruction"},
                                                         {STATUS_INTEGER_DIVIDE_BY_ZERO, "Division by zero"},
                                                         {STATUS_STACK_OVERFLOW, "Stack overflow"},
                                                         {STATUS_STACK_BUFFER_OVERRUN, "Aborted"},
                                                         {STATUS_DLL_NOT_FOUND, "A DLL is missing"},
                                                         {STATUS_CONTROL_C_EXIT, "Ctrl+C"}};
    DWORD code = 0;
    GetExitCodeProcess(nativeOf(process), &code);
    const auto known = exceptions.find(code);
    if (code >> 16U != STATUS_ACCESS_VIOLATION >> 16U)
        return {static_cast<int>(code)};
    return {static_cast<int>(code), fmt::format("exception 0x{:X}", code),
            known != exceptions.end() ? known->second : "Crash"};
}

BOOL CALLBACK closeIfDescendant(HWND window, LPARAM closed) {
    DWORD id = 0;
    GetWindowThreadProcessId(window, &id);
    BOOL isOurs = FALSE;
    IsProcessInJob(nativeOf(adopt(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id))), descendantsJob(),
                   &isOurs);
    if (isOurs != 0 && IsWindowVisible(window) != 0)
        *reinterpret_cast<int*>(closed) += PostMessageW(window, WM_CLOSE, 0, 0); // NOLINT(performance-no-int-to-ptr)
    return TRUE;
}

} // namespace

ChildProcess::ChildProcess(const Spawn& spawn) {
    // The child inherits only the handles on a list, which are copies of ours.
    std::vector<Handle> streams(Link::childsStream + 1);
    streams.front() = duplicate(GetStdHandle(STD_INPUT_HANDLE), true);
    std::vector<HANDLE> inherited;
    for (int stream = 0; stream < std::ssize(streams); ++stream) {
        const auto given = spawn.streams.find(stream);
        if (given != spawn.streams.end() || stream == 1 || stream == 2)
            streams.at(stream) = duplicate(nativeOf(given != spawn.streams.end() ? given->second : stream), true);
        if (streams.at(stream))
            inherited.push_back(nativeOf(streams.at(stream)));
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<char> attributes(size);
    STARTUPINFOEXW start{{.cb = sizeof(start),
                          .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                          .hStdInput = nativeOf(streams[0]),
                          .hStdOutput = nativeOf(streams[1]),
                          .hStdError = nativeOf(streams[2])},
                         reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
    InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
    if (!inherited.empty())
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  static_cast<void*>(inherited.data()), inherited.size() * sizeof(HANDLE), nullptr,
                                  nullptr);

    auto changes = spawn.environment;
    if (streams.back())
        changes[linkVariable] = std::to_string(streams.back().get());
    std::wstring environment = environmentBlock(changes);
    std::wstring line;
    for (const std::string& word : spawn.command)
        line += (line.empty() ? L"" : L" ") + wide(quotedForWindows(word));
    // It waits until it is in its job.
    const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | CREATE_SUSPENDED |
                        (GetConsoleCP() == 0 ? CREATE_NO_WINDOW : 0);
    PROCESS_INFORMATION child{};
    const BOOL hasStarted = CreateProcessW(spawn.isThisProgram ? thisProgram().c_str() : nullptr, line.data(), nullptr,
                                           nullptr, inherited.empty() ? FALSE : TRUE, flags, environment.data(),
                                           nullptr, &start.StartupInfo, &child);
    const std::string cause = systemErrorText();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    if (hasStarted == 0)
        throw Error("cannot start " + spawn.command.front() + ": " + cause);
    m_id = static_cast<int>(child.dwProcessId);
    m_process = adopt(child.hProcess);
    AssignProcessToJobObject(spawn.isHelper ? helpersJob() : descendantsJob(), child.hProcess);
    ResumeThread(nativeOf(adopt(child.hThread)));
}

const std::optional<Ending>& ChildProcess::poll() {
    if (!m_ending && WaitForSingleObject(nativeOf(m_process), 0) == WAIT_OBJECT_0)
        m_ending = endingOf(m_process);
    return m_ending;
}

const Ending& ChildProcess::kill() {
    if (!m_ending) {
        TerminateProcess(nativeOf(m_process), 1);
        WaitForSingleObject(nativeOf(m_process), INFINITE);
        m_ending = endingOf(m_process);
    }
    return *m_ending;
}

void treatAsHelper(int process) {
    AssignProcessToJobObject(helpersJob(),
                             nativeOf(adopt(OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, FALSE, process))));
}

Path thisProgram() {
    return fileOf(nullptr);
}

int forkGeneration() {
    return 0;
}

bool inheritsOpenClDriver() {
    return false;
}

bool isRunning(int process) {
    return WaitForSingleObject(nativeOf(adopt(OpenProcess(SYNCHRONIZE, FALSE, process))), 0) == WAIT_TIMEOUT;
}

// A job keeps the children of its members in any case.
void adoptOrphans() {}

void endDescendants(bool byForce) {
    // Only a window can be asked.
    int closed = 0;
    if (!byForce)
        EnumWindows(closeIfDescendant, reinterpret_cast<LPARAM>(&closed));
    if (closed == 0)
        TerminateJobObject(descendantsJob(), STATUS_CONTROL_C_EXIT);
}

// The job of Spawn::isHelper ends this process with its parent.
void endWithParent() {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* crash) -> LONG {
        return TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
    });
}

// Windows lists a process by its file.
void nameThisProcess(const char* /*name*/) {}

bool canLoadLibrary(const char* name) {
    return LoadLibraryExW(wide(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) != nullptr;
}

} // namespace umatscope
