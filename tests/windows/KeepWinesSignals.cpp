// Preloaded into Wine, on the side of Linux. PoCL and its LLVM would replace the signal handlers with which Wine
// cancels a read or ends a thread, and a process that has used OpenCL could then hang in either.

#include <csignal>
#include <cstring>
#include <dlfcn.h>

namespace {

bool isDriver(const void* caller) {
    Dl_info found{};
    return dladdr(caller, &found) != 0 &&
           (std::strstr(found.dli_fname, "libLLVM") != nullptr || std::strstr(found.dli_fname, "libpocl") != nullptr);
}

} // namespace

extern "C" int sigaction(int number, const struct sigaction* wanted, struct sigaction* old) noexcept {
    static const auto real = reinterpret_cast<decltype(&sigaction)>(dlsym(RTLD_NEXT, "sigaction"));
    return real(number, isDriver(__builtin_return_address(0)) ? nullptr : wanted, old);
}

extern "C" int sigaltstack(const stack_t* wanted, stack_t* old) noexcept {
    static const auto real = reinterpret_cast<decltype(&sigaltstack)>(dlsym(RTLD_NEXT, "sigaltstack"));
    return real(isDriver(__builtin_return_address(0)) ? nullptr : wanted, old);
}
