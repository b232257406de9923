#include "engine/watch/layer/ReplacementKernel.h"

#include "engine/base/Stopwatch.h"
#include "engine/capture/Variation.h"
#include "engine/watch/layer/Building.h"
#include "engine/watch/layer/Reporter.h"
#include "engine/watch/layer/Sources.h"
#include "engine/watch/layer/ThreadClock.h"
#include "engine/watch/layer/live/StandingOrders.h"

#include <algorithm>

namespace umatscope {
namespace {

/// What stands in for one of the watched program's programs.
struct Twin {
    std::uint64_t serial = 0;
    /// Empty until the driver has been asked. Each name has a semicolon on both sides.
    std::string kernelNames;
    /// The latest replacement that was tried, and the latest that was good.
    std::uint64_t tried = 0;
    Replacement running;
    cl_program program = nullptr;
    BuildOptions originalOptions;
    /// For each kernel that has been launched, whether the twin has one that takes its arguments.
    std::unordered_map<std::string, bool> fits;
    /// The latest replacement whose items have failed to divide a width.
    std::uint64_t warned = 0;
};

struct Twins {
    std::mutex mutex;

    std::atomic<bool> hasHadAny = false;
    std::unordered_map<cl_program, Twin> all;
};

Twins& twins() {
    // Never destroyed, since programs launch from their static destructors.
    static auto* const only = new Twins;
    return *only;
}

void tell(std::uint64_t number, const std::string& kernel, const std::string& problem) {
    Reporter::instance().send(0, KernelSwapped{number, kernel, problem, threadMs()});
}

/// Such as "a value of float" or "a __global pointer". Empty if the driver does not say.
std::string describe(cl_kernel kernel, cl_uint index) {
    std::string type = queriedText(driver().clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    const auto space = queried<cl_uint>(driver().clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    if (type.empty() || type.starts_with("image"))
        return type;
    return space == CL_KERNEL_ARG_ADDRESS_LOCAL     ? "a __local pointer"
           : space != CL_KERNEL_ARG_ADDRESS_PRIVATE ? "a pointer"
           : type == "uint"                         ? "int"
                                                    : type;
}

/// Gives the place of the first that it does not take, from 1, or 0.
std::size_t pass(cl_kernel kernel, const std::vector<PassedArgument>& arguments) {
    for (cl_uint index = 0; index < arguments.size(); ++index) {
        const PassedArgument& argument = arguments[index];
        const bool isLocal = argument.kind == PassedArgument::Kind::Local;
        if (driver().clSetKernelArg(kernel, index, isLocal ? argument.size : argument.bytes.size(),
                                    isLocal ? nullptr : argument.bytes.data()) != CL_SUCCESS)
            return index + 1;
    }
    return 0;
}

using OwnedKernel = std::unique_ptr<std::remove_pointer_t<cl_kernel>,
                                    decltype([](cl_kernel kernel) { driver().clReleaseKernel(kernel); })>;

OwnedKernel kernelOf(cl_program program, const std::string& name) {
    return OwnedKernel(program != nullptr ? driver().clCreateKernel(program, name.c_str(), nullptr) : nullptr);
}

/// The types of a kernel's arguments. A driver may know them only of a program that was built to tell.
std::vector<std::string> argumentTypes(cl_command_queue queue, cl_program program, const std::string& name) {
    OwnedKernel kernel = kernelOf(program, name);
    const std::string source = sourceOf(program);
    if (std::string problem; kernel && describe(kernel.get(), 0).empty() && !source.empty()) {
        const std::string options = LockedObjects()->programs[program].options;
        if (cl_program described = buildAside(queue, source, options, nullptr, problem)) {
            kernel = kernelOf(described, name);
            driver().clReleaseProgram(described);
        }
    }
    std::vector<std::string> types;
    while (kernel && types.size() < queried<cl_uint>(driver().clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS))
        types.push_back(describe(kernel.get(), types.size()));
    return types;
}

/// Why the kernel of that name in `twin` cannot take the place of the original's. Empty if it can.
std::string misfit(cl_command_queue queue, cl_program original, cl_program twin, const std::string& name) {
    if (!kernelOf(twin, name))
        return "it has no kernel " + name;
    const std::vector<std::string> before = argumentTypes(queue, original, name);
    const std::vector<std::string> now = argumentTypes(queue, twin, name);
    if (before.size() != now.size())
        return "it takes " + std::to_string(now.size()) + " arguments, and the original " +
               std::to_string(before.size());
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (!before[i].empty() && !now[i].empty() && before[i] != now[i])
            return "its argument " + std::to_string(i + 1) + " is " + now[i] + ", and the original's is " + before[i];
    }
    return {};
}

BuildOptions optionsFor(const Replacement& replacement, const BuildOptions& original) {
    return overriding(overriding(replacement.defaults, original), replacement.options);
}

/// The sizes that a replacement declares, as numbers or as names of defines.
std::optional<WorkSize> declaredSize(const std::vector<std::string>& words, const BuildOptions& options) {
    const auto side = [&](const std::string& word) {
        return std::strtoul(std::string(definedValue(word, options).value_or(word)).c_str(), nullptr, 10);
    };
    return words.empty() ? std::nullopt : std::optional(WorkSize{side(words.front()), side(words.back())});
}

void warnOfUnevenWidth(Twin& twin, const LaunchBegun& launch) {
    if (twin.running.item.empty() || twin.warned == twin.running.number || launch.kernel != twin.running.kernel)
        return;
    const std::uint64_t width = launchedWidth(launch.arguments, launch.range);
    if (width % declaredSize(twin.running.item, optionsFor(twin.running, twin.originalOptions))->x != 0)
        Reporter::instance().send(
            0, KernelSwapped{twin.warned = twin.running.number, launch.kernel, {}, threadMs(), width});
}

/// Nothing if the sizes that it declares make no sense for that launch.
std::optional<NdRange> rangeFor(const Replacement& replacement, const BuildOptions& original, const NdRange& range) {
    const BuildOptions options = optionsFor(replacement, original);
    const auto sizeOf = [&](const std::vector<std::string>& words) { return declaredSize(words, options); };
    const std::optional<WorkSize> local =
        sizeOf(replacement.local.empty() ? tiedLocalSize(replacement.options, original, range) : replacement.local);
    const WorkSize item = sizeOf(replacement.item).value_or(WorkSize());
    if (item.x * item.y == 0 || (local && local->x * local->y == 0))
        return std::nullopt;
    return local || item != WorkSize() ? variedRange(range, item, local) : range;
}

void drop(Twin& twin) {
    if (cl_program program = std::exchange(twin.program, nullptr))
        driver().clReleaseProgram(program);
    twin.fits.clear();
}

/// A text that fails leaves the last good one in place.
void attempt(Twin& twin, const Replacement& wanted, cl_command_queue queue, cl_program original) {
    twin.tried = wanted.number;
    twin.originalOptions = splitOptions(LockedObjects()->programs[original].options);
    std::string options;
    for (const std::string& option : optionsFor(wanted, twin.originalOptions))
        options += option + ' ';
    options += replacementOption;
    std::string problem;
    if (cl_program built = buildAside(
            queue, wanted.source, options,
            [&](cl_program each) { return misfit(queue, original, each, wanted.kernel); }, problem)) {
        drop(twin);
        twin.program = built;
        twin.running = wanted;
        twin.fits[wanted.kernel] = true;
    }
    tell(wanted.number, wanted.kernel, problem);
}

/// Brings a program's twin up to date with what is wanted.
Twin& twinOf(cl_command_queue queue, cl_program program, const std::vector<Replacement>& replacements) {
    Twin& twin = twins().all[program];
    if (const std::uint64_t serial = LockedObjects()->programs[program].serial;
        twin.kernelNames.empty() || twin.serial != serial) {
        drop(twin);
        twin = {serial, ';' + queriedText(driver().clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES) + ';'};
    }
    const auto wanted = std::ranges::find_if(replacements, [&](const Replacement& each) {
        return twin.kernelNames.find(';' + each.kernel + ';') != std::string::npos;
    });
    if (wanted != replacements.end() && wanted->number != twin.tried) {
        attempt(twin, *wanted, queue, program);
    } else if (wanted == replacements.end() && twin.program != nullptr) {
        tell(0, twin.running.kernel, {});
        drop(twin);
    }
    return twin;
}

void giveUp(Twin& twin, const std::string& problem) {
    tell(twin.running.number, twin.running.kernel, problem);
    tell(0, twin.running.kernel, {});
    drop(twin);
}

} // namespace

ReplacementKernel::ReplacementKernel(cl_command_queue queue, cl_program& program, LaunchBegun& launch)
    : m_original(program) {
    const std::shared_ptr<const Orders> orders = standingOrders();
    if (orders && !orders->replacements.empty())
        twins().hasHadAny = true;
    if (!orders || !twins().hasHadAny || program == nullptr)
        return;
    const std::lock_guard lock(twins().mutex);
    Twin& twin = twinOf(queue, program, orders->replacements);
    if (twin.program == nullptr)
        return;
    if (!twin.fits.contains(launch.kernel))
        twin.fits[launch.kernel] = misfit(queue, program, twin.program, launch.kernel).empty();
    OwnedKernel kernel = kernelOf(twin.fits[launch.kernel] ? twin.program : nullptr, launch.kernel);
    if (!kernel)
        return;
    const std::optional<NdRange> range = launch.kernel == twin.running.kernel
                                             ? rangeFor(twin.running, twin.originalOptions, launch.range)
                                             : launch.range;
    if (const std::size_t refused = pass(kernel.get(), launch.arguments); refused > 0 || !range) {
        giveUp(twin, range ? "it does not take the program's argument " + std::to_string(refused)
                           : "its local size or its item does not suit the launch");
        return;
    }
    warnOfUnevenWidth(twin, launch);
    m_kernel = kernel.release();
    launch.range = m_range = *range;
    launch.program = numberOf(program = twin.program);
}

ReplacementKernel::~ReplacementKernel() {
    if (m_kernel != nullptr)
        driver().clReleaseKernel(m_kernel);
}

bool ReplacementKernel::launch(cl_command_queue queue, std::span<const cl_event> waitList, cl_event* event) const {
    if (m_kernel == nullptr)
        return false;
    const auto sizes = [](const NdRange::Sizes& given) {
        return std::array<std::size_t, 3>{given[0], given[1], given[2]};
    };
    const cl_int status = driver().clEnqueueNDRangeKernel(
        queue, m_kernel, m_range.dimensions, sizes(m_range.offset).data(), sizes(m_range.global).data(),
        m_range.hasLocal() ? sizes(m_range.local).data() : nullptr, waitList.size(),
        waitList.empty() ? nullptr : waitList.data(), event);
    if (status == CL_SUCCESS)
        return true;
    const std::lock_guard lock(twins().mutex);
    giveUp(twins().all[m_original], "its launch failed with OpenCL's status " + std::to_string(status));
    return false;
}

} // namespace umatscope
