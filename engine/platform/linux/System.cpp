#include "engine/platform/System.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <pwd.h>
#include <unistd.h>

namespace umatscope {
namespace {

bool isSet(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != 0;
}

bool hasFusedProducts() {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

Path homeFolder() {
    if (isSet("HOME"))
        return std::getenv("HOME");
    const passwd* user = getpwuid(getuid());
    return user != nullptr ? user->pw_dir : "/";
}

} // namespace

const SystemTraits thisSystem{
    .programSuffix = "",
    .layerFile = "libumatscope-watch.so",
    .listSeparator = ':',
    .shell = Shell::Posix,
    .python = "python3",
    .driverSource =
        "Install your GPU's driver, or PoCL to run on the CPU (package pocl-opencl-icd on Debian and Ubuntu).",
    .locksOpenFiles = false,
    .fusesProducts = hasFusedProducts};

std::vector<std::string> prepareProcess(int count, char** arguments) {
    return {arguments, arguments + count};
}

bool mayHaveDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, isSet);
}

Path usualCacheFolder() {
    return homeFolder() / ".cache";
}

Path usualDataFolder() {
    return homeFolder() / ".local/share";
}

Path usualPoclCache() {
    if (isSet("XDG_CACHE_HOME"))
        return Path(std::getenv("XDG_CACHE_HOME")) / "pocl/kcache";
    const char* home = std::getenv("HOME");
    return home != nullptr ? Path(home) / ".cache/pocl/kcache" : "/tmp/pocl/kcache";
}

std::string nameForLoaders(const Path& library) {
    return library;
}

std::map<std::string, std::optional<std::string>> secondWayIn(const Path& /*layer*/) {
    return {};
}

} // namespace umatscope
