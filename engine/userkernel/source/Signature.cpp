#include "engine/userkernel/source/Signature.h"

#include "engine/base/Text.h"
#include "engine/ops/TypeNames.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>

#include <set>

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

std::vector<KernelParameter> thresholdSignature(Depth depth) {
    using Space = KernelParameter::Space;
    std::vector<KernelParameter> signature;
    for (const std::string& name :
         split("src src_step src_offset dst dst_step dst_offset rows cols thresh maxval lowest", ' '))
        signature.push_back({name, signature.size() < 8 ? "int" : openClType(depth)});
    signature[0] = {"src", "uchar", Space::Global, true};
    signature[3] = {"dst", "uchar", Space::Global};
    return signature;
}

/// The words between the braces of the struct with that name or that typedef.
Tokens membersOf(const Tokens& tokens, std::string_view type) {
    for (auto open = std::ranges::find(tokens, "{"); open != tokens.end();
         open = std::find(open + 1, tokens.end(), "{")) {
        const auto close = std::find(open, tokens.end(), "}");
        const bool isStruct = open - tokens.begin() >= 2 && (open[-1] == "struct" || open[-2] == "struct");
        if (isStruct && tokens.end() - close >= 2 && (open[-1] == type || close[1] == type))
            return {open + 1, close};
    }
    return {};
}

/// A struct of three or four numbers of one type is a pixel.
void addMembers(KernelParameter& pointer, const Tokens& tokens, std::string_view type) {
    const Tokens words = membersOf(tokens, type);
    std::set<std::string> types;
    std::vector<std::string_view> names;
    for (std::size_t i = 1; i < words.size(); ++i) {
        if (isAmong(words[i], {",", ";"}))
            names.push_back(words[i - 1]);
        else if (i + 1 < words.size() && isName(words[i - 1]) && isName(words[i]) && !isName(words[i + 1]))
            types.insert((i > 1 && words[i - 2] == "unsigned" ? "u" : "") +
                         underlyingType(tokens, std::string(words[i - 1])));
    }
    if (types.size() == 1 && (names.size() == 3 || names.size() == 4) && ScalarType::find(*types.begin()) != nullptr &&
        std::ranges::all_of(names, isName)) {
        pointer.members = *types.begin() + std::to_string(names.size());
        pointer.firstMember = names.front();
    }
}

} // namespace

std::string entryOf(const Program& program, const std::string& wanted) {
    std::vector<std::string> names = program.kernelNames();
    std::erase_if(names, [](const std::string& name) { return name.starts_with(KernelTable::kernelPrefix); });
    if (std::ranges::count(names, wanted) > 0 || (wanted.empty() && names.size() == 1))
        return wanted.empty() ? names.front() : wanted;
    if (names.empty())
        throw Error("the source has no kernel, at least with these build options");
    throw Error(wanted.empty()
                    ? fmt::format("the source has several kernels, so choose its entry: {}. A line such as "
                                  "\"// umat: passes {}, {}\" runs several in turn",
                                  listText(names, "or"), names[0], names[1])
                    : fmt::format("the source has no kernel named {}. It has {}", wanted, listText(names, "and")));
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
        // PoCL renames an argument that is called as one of its functions is, such as "step".
        name.erase(0, name.starts_with("_cl_") ? 4 : 0);
        std::erase_if(type, [](char c) { return c == '*' || c == '(' || c == ')'; });
        // A pointer to an array counts as one to its elements.
        type.resize(std::min(type.size(), type.find('[')));
        const std::vector<std::string> words = split(type, ' ');
        signature.push_back({name,
                             underlyingType(tokens, words.front() == "unsigned" ? 'u' + words.back() : words.back()),
                             space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? Space::Global
                             : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? Space::Constant
                             : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? Space::Local
                                                                       : Space::Private,
                             (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0 || access == CL_KERNEL_ARG_ACCESS_READ_ONLY});
        if (signature.back().isPointer() && signature.back().element().scalar == nullptr)
            addMembers(signature.back(), tokens, words.back());
    }
    return signature;
}

KernelLimits limitsOf(Program& program, const std::string& entry) {
    const auto& [kernel, groupLimit, roundMs] = program.entryPoint(entry);
    const cl::Device& device = program.device().handle();
    const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
    return {groupLimit,
            kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device),
            kernel.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device),
            {required[0], required[1], required[2]}};
}

std::vector<BuiltKernel> builtKernelsOf(Program& program, const KernelPlan& plan) {
    if (plan.kind == KernelPlan::Kind::Threshold)
        return {{"threshold", thresholdSignature(plan.input().depth), limitsOf(program, "threshold")}};
    std::vector<BuiltKernel> kernels;
    for (const std::string& wanted : plan.entries) {
        const std::string entry = entryOf(program, wanted);
        kernels.push_back({entry, signatureOf(program, entry, plan.source).value_or(std::vector<KernelParameter>()),
                           limitsOf(program, entry)});
        if (kernels.back().signature.size() != program.entryPoint(entry).handle.getInfo<CL_KERNEL_NUM_ARGS>())
            throw Error("this driver does not describe a kernel's arguments, so it can run only the threshold's");
    }
    return kernels;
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
