#include "engine/platform/System.h"

#include "engine/platform/windows/Win32.h"

#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

namespace umatscope {

const SystemTraits thisSystem{
    .programSuffix = ".exe",
    .layerFile = "umatscope-watch.dll",
    .listSeparator = ';',
    .shell = Shell::PowerShell,
    .python = "python",
    .driverSource =
        "Install the graphics driver from NVIDIA, AMD or Intel, which brings it along. For the CPU there is "
        "\"Intel CPU Runtime for OpenCL Applications\".",
    .locksOpenFiles = true,
    .fusesProducts = [] { return false; }};

std::vector<std::string> prepareProcess(int /*count*/, char** /*arguments*/) {
    // Line ends and bytes pass as they are, and a console takes them for UTF-8 until we end.
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    static const UINT usualPage = GetConsoleOutputCP();
    if (usualPage != CP_UTF8 && SetConsoleOutputCP(CP_UTF8) != 0)
        std::atexit([] { SetConsoleOutputCP(usualPage); });
    int count = 0;
    wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments(count);
    std::transform(words, words + count, arguments.begin(), narrow);
    LocalFree(static_cast<void*>(words));
    return arguments;
}

bool mayHaveDisplay() {
    return true;
}

Path usualCacheFolder() {
    return usualDataFolder() / "cache";
}

Path usualDataFolder() {
    return wideAnswer(
        [](wchar_t* buffer, DWORD room) { return GetEnvironmentVariableW(L"LOCALAPPDATA", buffer, room); });
}

Path usualPoclCache() {
    return usualDataFolder() / "pocl";
}

std::string nameForLoaders(const Path& library) {
    // They read it in the code page of the watched program, and a short name has only ASCII.
    std::string name = Path(library).make_preferred().string();
    if (std::ranges::all_of(name, [](unsigned char c) { return c < 128; }))
        return name;
    const std::wstring folder = wideAnswer(
        [&](wchar_t* buffer, DWORD room) { return GetShortPathNameW(library.parent_path().c_str(), buffer, room); });
    return folder.empty() ? name : (folder / library.filename()).string();
}

std::map<std::string, std::optional<std::string>> secondWayIn(const Path& layer) {
    constexpr const char* variable = "OPENCV_OPENCL_RUNTIME";
    const char* given = std::getenv(variable);
    if (given != nullptr && (given == std::string_view("disabled") || Path(given).filename() == layer.filename()))
        return {};
    return {{variable, nameForLoaders(layer)},
            {loaderVariable, given != nullptr ? std::optional<std::string>(given) : std::nullopt}};
}

} // namespace umatscope
