#include "engine/ocl/DriverAdvice.h"

#include "engine/base/Text.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace umatscope {
namespace {

namespace fs = std::filesystem;

bool hasNvidiaLibrary() {
    // The handle stays open, since unloading a driver is not safe.
    return dlopen("libnvidia-opencl.so.1", RTLD_LAZY | RTLD_LOCAL) != nullptr;
}

fs::path poclCacheFolder() {
    if (const char* folder = std::getenv("POCL_CACHE_DIR"))
        return folder;
    if (const char* folder = std::getenv("XDG_CACHE_HOME"); folder != nullptr && *folder != '\0')
        return fs::path(folder) / "pocl/kcache";
    const char* home = std::getenv("HOME");
    return home != nullptr ? fs::path(home) / ".cache/pocl/kcache" : "/tmp/pocl/kcache";
}

bool isWritableFolder(const fs::path& folder) {
    // PoCL has tried to create the folder by now, so its absence is a failure too.
    std::error_code ignored;
    return is_directory(folder, ignored) && access(folder.c_str(), W_OK) == 0;
}

} // namespace

std::string driverAdvice(const DriverSurvey& survey) {
    const auto hasPlatform = [&](std::string_view part) {
        return std::ranges::any_of(survey.platforms, [&](const auto& name) { return name.find(part) != name.npos; });
    };
    std::vector<std::string> advice;
    if (!survey.hasGpu && !hasPlatform("NVIDIA") && hasNvidiaLibrary()) {
        advice.emplace_back("NVIDIA's OpenCL library is present but not registered, or finds no GPU. Write the line "
                            "libnvidia-opencl.so.1 to /etc/OpenCL/vendors/nvidia.icd, or to nvidia.icd in a folder "
                            "that OCL_ICD_VENDORS names.");
    }
    if (!survey.hasDevice && hasPlatform("Portable Computing Language") && !isWritableFolder(poclCacheFolder())) {
        advice.push_back(fmt::format("PoCL offers no device because it cannot write to its cache folder {}. "
                                     "Set POCL_CACHE_DIR to a writable folder.",
                                     poclCacheFolder().string()));
    }
    if (survey.hasDevice || !advice.empty())
        return join(advice, " ");
    if (survey.platforms.empty()) {
        return "No OpenCL driver is installed. Install your GPU's driver, or PoCL to run on the CPU "
               "(package pocl-opencl-icd on Debian and Ubuntu).";
    }
    return fmt::format("The OpenCL driver ({}) offers no usable device. Check that it supports your hardware, "
                       "or install PoCL to run on the CPU.",
                       join(survey.platforms, ", "));
}

} // namespace umatscope
