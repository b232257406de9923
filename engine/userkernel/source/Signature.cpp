#include "engine/userkernel/source/Signature.h"

#include "engine/base/Text.h"
#include "engine/ops/TypeNames.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

constexpr cl_uint argumentCount = 11;

Error mismatch(const std::string& problem) {
    return Error(
        problem +
        ". It must be declared as\n"
        "__kernel void threshold(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, "
        "int dst_step, int dst_offset, int rows, int cols, T1 thresh, T1 maxval, T1 lowest)");
}

/// A name that is not one of OpenCL's may be a typedef of the right type.
bool isOtherType(const std::string& found, const std::string& expected) {
    return found != expected && isBuiltInType(found);
}

void requireArgument(const cl::Kernel& kernel, cl_uint index, Depth depth) {
    cl_int status = CL_SUCCESS;
    const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index, &status);
    if (status != CL_SUCCESS)
        return;
    const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
    const bool isPointer = index == 0 || index == 3;
    const std::string expected = isPointer ? "a __global pointer" : index < 8 ? "int" : openClType(depth);
    // Steps, offsets and sizes are never negative, so uint reads them alike.
    const bool wrongScalar =
        space != CL_KERNEL_ARG_ADDRESS_PRIVATE || (isOtherType(type, expected) && (index >= 8 || type != "uint"));
    if (isPointer ? space != CL_KERNEL_ARG_ADDRESS_GLOBAL : wrongScalar)
        throw mismatch(fmt::format("argument {} of the kernel is {}, where {} belongs", index + 1, type, expected));
}

WorkSize requiredLocalSize(Program& program, const std::string& entry) {
    const auto size =
        program.entryPoint(entry).handle.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(program.device().handle());
    return {size[0], size[1]};
}

} // namespace

std::string entryOf(const Program& program, const KernelPlan& plan) {
    std::vector<std::string> names = program.kernelNames();
    std::erase_if(names, [](const std::string& name) { return name.starts_with(KernelTable::kernelPrefix); });
    if (std::ranges::count(names, plan.entry) > 0 || (plan.entry.empty() && names.size() == 1))
        return plan.entry.empty() ? names.front() : plan.entry;
    if (names.empty())
        throw Error("the source has no kernel, at least with these build options");
    throw Error(plan.entry.empty()
                    ? fmt::format("the source has several kernels, so choose its entry: {}", listText(names, "or"))
                    : fmt::format("the source has no kernel named {}. It has {}", plan.entry, listText(names, "and")));
}

std::optional<std::vector<KernelParameter>> signatureOf(Program& program, const std::string& entry,
                                                        std::string_view source) {
    using Space = KernelParameter::Space;
    const std::vector<KernelDescription>& kernels = program.descriptions();
    const auto described = std::ranges::find(kernels, entry, &KernelDescription::name);
    if (described == kernels.end())
        return std::nullopt;
    const Tokens tokens = tokensOf(source);
    std::vector<KernelParameter> signature;
    for (auto [name, type, space, access, qualifiers] : described->arguments) {
        std::erase(type, '*');
        const std::vector<std::string> words = split(type, ' ');
        signature.push_back({name,
                             underlyingType(tokens, words.front() == "unsigned" ? 'u' + words.back() : words.back()),
                             space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? Space::Global
                             : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? Space::Constant
                             : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? Space::Local
                                                                       : Space::Private,
                             (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0 || access == CL_KERNEL_ARG_ACCESS_READ_ONLY});
    }
    return signature;
}

KernelLimits limitsOf(Program& program, const std::string& entry) {
    const auto& [kernel, groupLimit, roundMs] = program.entryPoint(entry);
    const cl::Device& device = program.device().handle();
    return {groupLimit, kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device),
            kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device), requiredLocalSize(program, entry).x > 0};
}

std::optional<WorkSize> localSizeOf(Program& program, const std::string& entry, const KernelPlan& plan) {
    if (!plan.isLocalAWish)
        return plan.local;
    if (const WorkSize required = requiredLocalSize(program, entry); required.x > 0)
        return required;
    const std::size_t limit = program.entryPoint(entry).groupLimit;
    const std::size_t x = std::min(plan.local->x, limit);
    return WorkSize{x, std::min(plan.local->y, limit / x)};
}

void requireThresholdSignature(Program& program, Depth depth) {
    cl::Kernel kernel;
    try {
        kernel = program.entryPoint("threshold").handle;
    } catch (const Error&) {
        throw mismatch("the source has no kernel named threshold");
    }
    if (const cl_uint count = kernel.getInfo<CL_KERNEL_NUM_ARGS>(); count != argumentCount)
        throw mismatch(
            fmt::format("the kernel takes {} argument{}, not {}", count, count == 1 ? "" : "s", argumentCount));
    for (cl_uint index = 0; index < argumentCount; ++index)
        requireArgument(kernel, index, depth);
}

} // namespace umatscope
