#include "engine/watch/layer/live/KernelNames.h"

#include "engine/platform/Guest.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/Sources.h"

#include <filesystem>
#include <fstream>

namespace umatscope {
namespace {

std::vector<std::string> filesOnStack() {
    std::vector<std::uintptr_t> addresses;
    unwindStack(
        [](void* held, std::uintptr_t address, std::uintptr_t) {
            constexpr std::size_t mostFrames = 32;
            auto& found = *static_cast<std::vector<std::uintptr_t>*>(held);
            found.push_back(address);
            return found.size() < mostFrames;
        },
        &addresses);
    std::vector<std::string> files;
    for (const std::uintptr_t address : addresses) {
        const Symbol symbol = symbolAt(address);
        if (!symbol.isSystems && !symbol.file.empty() && std::ranges::count(files, symbol.file) == 0)
            files.push_back(symbol.file);
    }
    return files;
}

/// A program from a disk cache has no source. OpenCV and most others hold that as a string in the file of the code
/// that launches the kernel.
std::vector<Declaration> declarationsInCallers(const LaunchBegun& launch, const BuildOptions& options) {
    constexpr std::uintmax_t mostBytes = std::uintmax_t{256} << 20;
    constexpr std::size_t longestHead = 8192;
    const std::string head = "void " + launch.kernel;
    for (const std::string& file : filesOnStack()) {
        std::error_code failure;
        const std::uintmax_t size = std::filesystem::file_size(file, failure);
        std::string bytes(failure || size > mostBytes ? 0 : size, '\0');
        std::ifstream(std::filesystem::path(file), std::ios::binary).read(bytes.data(), std::ssize(bytes));
        std::string heads;
        for (std::size_t at = bytes.find(head); at != std::string::npos; at = bytes.find(head, at + 1))
            heads.append(bytes, at, std::min(longestHead, bytes.find_first_of(std::string_view("{\0", 2), at) - at))
                .append("{}\n");
        if (std::vector<Declaration> found = declarationsOf(launch, heads, options); !found.empty())
            return found;
    }
    return {};
}

std::vector<Declaration> declarationsByDriver(cl_kernel kernel, std::size_t count) {
    std::vector<Declaration> found;
    for (cl_uint index = 0; index < count; ++index) {
        std::string name = queriedText(driver().clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
        std::string type = queriedText(driver().clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
        if (name.empty())
            return {};
        found.push_back(type.ends_with('*') ? Declaration{name, "*", type.substr(0, type.size() - 1)}
                                            : Declaration{name, type});
    }
    return found;
}

} // namespace

std::shared_ptr<const std::vector<Declaration>> declarationsFor(cl_program program, cl_kernel kernel,
                                                                const LaunchBegun& launch) {
    if (auto known = LockedObjects()->programs[program].declarations[launch.kernel])
        return known;
    const BuildOptions options = splitOptions(LockedObjects()->programs[program].options);
    const std::string source = sourceOf(program);
    std::vector<Declaration> found =
        source.empty() ? declarationsInCallers(launch, options) : declarationsOf(launch, source, options);
    if (found.empty())
        found = declarationsByDriver(kernel, launch.arguments.size());
    auto shared = std::make_shared<const std::vector<Declaration>>(std::move(found));
    return LockedObjects()->programs[program].declarations[launch.kernel] = shared;
}

} // namespace umatscope
