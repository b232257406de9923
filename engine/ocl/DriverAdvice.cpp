#include "engine/ocl/DriverAdvice.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/ocl/PoclCache.h"
#include "engine/platform/Process.h"
#include "engine/platform/System.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <thread>

namespace umatscope {
namespace {

namespace fs = std::filesystem;

bool isWritableFolder(const fs::path& folder) {
    // PoCL has tried to create the folder by now, so its absence is a failure too.
    std::error_code ignored;
    return is_directory(folder, ignored) && isWritable(folder);
}

} // namespace

std::string lackOfAddressSpace(DriverWork work) {
    // A CPU driver loads LLVM and starts a thread for each core, for which malloc reserves an arena.
    constexpr std::uint64_t mebibyte = 1 << 20;
    const std::uint64_t needed =
        mebibyte * (work == DriverWork::Compile ? 384 : 896 + 80 * std::thread::hardware_concurrency());
    const std::uint64_t room = roomUnderLimits();
    return room >= needed
               ? ""
               : fmt::format(
                     "This process is limited to {} more (see ulimit -v and -d), and an OpenCL driver needs {} to {}.",
                     byteText(room), byteText(needed), work == DriverWork::Compile ? "compile" : "start");
}

std::string driverAdvice(const DriverSurvey& survey) {
    const auto hasPlatform = [&](std::string_view part) {
        return std::ranges::any_of(survey.platforms, [&](const auto& name) { return name.find(part) != name.npos; });
    };
    std::vector<std::string> advice;
    if (!survey.hasGpu && !hasPlatform("NVIDIA") && canLoadLibrary("libnvidia-opencl.so.1")) {
        advice.emplace_back("NVIDIA's OpenCL library is present but not registered, or finds no GPU. Write the line "
                            "libnvidia-opencl.so.1 to /etc/OpenCL/vendors/nvidia.icd, or to nvidia.icd in a folder "
                            "that OCL_ICD_VENDORS names.");
    }
    if (!survey.hasDevice && hasPlatform("Portable Computing Language") && !isWritableFolder(poclCacheFolder())) {
        advice.push_back(fmt::format("PoCL offers no device because it cannot write to its cache folder {}. "
                                     "Set POCL_CACHE_DIR to a writable folder.",
                                     poclCacheFolder().string()));
    }
    std::error_code ignored;
    const bool mayHaveGpu = !survey.hasGpu && (!survey.hasDevice || fs::exists("/dev/dri/renderD128", ignored));
    if (mayHaveGpu && hasPlatform("rusticl") && std::getenv("RUSTICL_ENABLE") == nullptr) {
        advice.emplace_back("Mesa's Rusticl offers a GPU only if RUSTICL_ENABLE names its driver: radeonsi for AMD, or "
                            "iris for Intel.");
    }
    if (!survey.hasGpu && !survey.oldDevices.empty())
        advice.push_back(
            fmt::format("These devices are not used, since they lack OpenCL 1.2: {}.", join(survey.oldDevices, ", ")));
    if (survey.hasDevice || !advice.empty())
        return join(advice, " ");
    if (survey.platforms.empty())
        return std::string("No OpenCL driver is installed, or none can be loaded. ") + thisSystem.driverSource;
    return fmt::format("The OpenCL driver ({}) offers no usable device. Check that it supports your hardware, "
                       "or install PoCL to run on the CPU.",
                       join(survey.platforms, ", "));
}

} // namespace umatscope
