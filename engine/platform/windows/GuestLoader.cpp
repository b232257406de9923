#include "engine/platform/Guest.h"
#include "engine/platform/windows/OpenClFunctions.h"
#include "engine/platform/windows/Win32.h"

#include <CL/cl_layer.h>

namespace umatscope {

UMATSCOPE_EXPORT_OPENCL;

/// OpenCV has loaded the layer in the loader's place. A loader that knows layers loads it once more, and calls it
/// itself.
const cl_icd_dispatch& openClBelow() {
    static const cl_icd_dispatch functions = [] {
        const cl_icd_dispatch loader =
            functionsOf(LoadLibraryW(wide(environmentText(loaderVariable).value_or("OpenCL.dll")).c_str()));
        cl_uint count = 0;
        // A loader starts its layers at its first call.
        if (loader.clGetPlatformIDs == nullptr || loader.clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS)
            return loader;
        const cl_icd_dispatch* hooked = nullptr;
        return clInitLayer(sizeof(loader) / sizeof(void*), &loader, &count, &hooked) == CL_SUCCESS ? *hooked : loader;
    }();
    return functions;
}

} // namespace umatscope
