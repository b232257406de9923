#include "engine/helper/Signature.h"

#include "engine/base/Error.h"
#include "engine/ops/TypeNames.h"

#include <fmt/core.h>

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
    const std::string element = found.substr(0, found.find_first_of("0123456789"));
    const std::array builtIn{"char", "uchar", "short", "ushort", "int",   "uint",
                             "long", "ulong", "half",  "float",  "double"};
    return found != expected && std::ranges::find(builtIn, element) != builtIn.end();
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

} // namespace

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
