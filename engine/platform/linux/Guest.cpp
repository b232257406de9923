#include "engine/platform/Guest.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cxxabi.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <memory>
#include <pthread.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <unwind.h>

namespace umatscope {
namespace {

/// Writing past the limit would kill the program.
bool allowsFileOf(std::size_t bytes) {
    rlimit fileSize{};
    return getrlimit(RLIMIT_FSIZE, &fileSize) == 0 && fileSize.rlim_cur >= bytes;
}

/// The space is reserved, since a write to a mapping on a full disk would kill the program.
void* mapReserved(int file, std::size_t bytes) {
    if (!allowsFileOf(bytes) || posix_fallocate(file, 0, static_cast<off_t>(bytes)) != 0)
        return nullptr;
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED)
        return nullptr;
    madvise(memory, bytes, MADV_DONTFORK);
    return memory;
}

} // namespace

int currentProcessId() {
    return getpid();
}

int currentThreadId() {
    return gettid();
}

std::optional<std::string> environmentText(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

void* createSpool(const std::string& stem, std::size_t bytes) {
    std::string path = stem + "-XXXXXX";
    const int file = mkostemp(path.data(), O_CLOEXEC);
    if (file < 0)
        return nullptr;
    // The mapping holds this lock until the process ends, however that happens, and the collector tries it.
    flock(file, LOCK_EX);
    void* memory = mapReserved(file, bytes);
    close(file);
    std::rename(path.c_str(), (path + (memory != nullptr ? ".spool" : ".failed")).c_str());
    return memory;
}

bool claimFile(const std::string& path) {
    const int claim = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return claim >= 0 && close(claim) == 0;
}

void fillClaim(const std::string& claim, const std::string& name, const std::vector<std::string_view>& pieces) {
    std::size_t bytes = 0;
    for (const std::string_view piece : pieces)
        bytes += piece.size();
    std::FILE* file = allowsFileOf(bytes) ? std::fopen(claim.c_str(), "r+e") : nullptr;
    const bool isWritten = file != nullptr && std::ranges::all_of(pieces, [file](std::string_view piece) {
                               return piece.empty() || std::fwrite(piece.data(), 1, piece.size(), file) == piece.size();
                           });
    if (file != nullptr && std::fclose(file) == 0 && isWritten)
        std::ignore = link(claim.c_str(), name.c_str());
}

bool startQuietThread(void* (*run)(void*), void* argument) {
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pthread_t thread{};
    const bool hasStarted = pthread_create(&thread, nullptr, run, argument) == 0;
    if (hasStarted)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    return hasStarted;
}

bool callAtExit(void (*run)()) {
    return std::atexit(run) == 0;
}

bool hasExitEndedThreads() {
    return false;
}

void callAroundFork(void (*before)(), void (*inParent)(), void (*inChild)()) {
    pthread_atfork(before, inParent, inChild);
}

Symbol symbolAt(std::uintptr_t address) {
    Dl_info info{};
    link_map* module = nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (dladdr1(reinterpret_cast<void*>(address), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0)
        return {};
    Symbol symbol;
    if (const std::string_view whole = module->l_name, name = whole.substr(whole.rfind('/') + 1);
        name.starts_with("lib"))
        symbol.library = name.substr(3);
    symbol.isSystems = symbol.library.starts_with("OpenCL") || symbol.library.starts_with("c.so");
    // The program itself has no name there.
    if (const std::unique_ptr<char, void (*)(void*)> file(
            realpath(*module->l_name != 0 ? module->l_name : "/proc/self/exe", nullptr), std::free);
        file)
        symbol.file = file.get();
    symbol.addressInFile = address - module->l_addr;
    if (info.dli_sname == nullptr)
        return symbol;
    const std::unique_ptr<char, void (*)(void*)> demangled(
        abi::__cxa_demangle(info.dli_sname, nullptr, nullptr, nullptr), std::free);
    symbol.function = demangled ? demangled.get() : info.dli_sname;
    // A nested name starts with "_ZN", a "K" for const, and the length of its first part.
    const std::string_view mangled = info.dli_sname;
    symbol.isInNamespaceCv = mangled.starts_with("_ZN2cv") || mangled.starts_with("_ZNK2cv");
    return symbol;
}

void unwindStack(bool (*visit)(void* context, std::uintptr_t address, std::uintptr_t frame), void* context) {
    std::pair visitor{visit, context};
    _Unwind_Backtrace(
        [](_Unwind_Context* frame, void* held) {
            const auto& [function, argument] = *static_cast<decltype(visitor)*>(held);
            return function(argument, _Unwind_GetIP(frame), _Unwind_GetCFA(frame)) ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &visitor);
}

} // namespace umatscope
