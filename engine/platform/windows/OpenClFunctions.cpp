// Defines OpenCL's functions, so that nothing is linked to a loader, which a machine without a driver lacks.

#include "engine/platform/windows/OpenClFunctions.h"

#include <CL/cl_ext.h>

#include <type_traits>

namespace umatscope {
namespace {

template <auto Member>
struct PassedOn;

template <class Result, class... Arguments, Result (*cl_icd_dispatch::*Member)(Arguments...)>
struct PassedOn<Member> {
    static Result call(Arguments... arguments) {
        if (const auto function = openClBelow().*Member)
            return function(arguments...);
        if constexpr (std::is_same_v<Result, cl_int>)
            return CL_PLATFORM_NOT_FOUND_KHR;
        else
            return nullptr;
    }
};

} // namespace

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

// Each function is one jump, which spares us from writing out its parameters.
#define UMATSCOPE_DEFINE(name)                                                                                         \
    extern "C" [[gnu::used]] const auto umatscope_##name = &PassedOn<&cl_icd_dispatch::name>::call;                    \
    asm(".text\n.globl " #name "\n.def " #name "; .scl 2; .type 32; .endef\n" #name ": jmp *umatscope_" #name          \
        "(%rip)\n");
UMATSCOPE_OPENCL_FUNCTIONS(UMATSCOPE_DEFINE)
#undef UMATSCOPE_DEFINE

cl_icd_dispatch functionsOf(HMODULE loader) {
    cl_icd_dispatch functions{};
#define UMATSCOPE_FIND(name)                                                                                           \
    functions.name =                                                                                                   \
        reinterpret_cast<decltype(functions.name)>(reinterpret_cast<void (*)()>(GetProcAddress(loader, #name)));
    if (loader != nullptr) {
        UMATSCOPE_OPENCL_FUNCTIONS(UMATSCOPE_FIND)
    }
#undef UMATSCOPE_FIND
    return functions;
}

#pragma GCC diagnostic pop

} // namespace umatscope
