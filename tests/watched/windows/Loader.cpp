#include "engine/platform/windows/OpenClFunctions.h"

#include <cstdlib>

/// The plain calls take OpenCV's way to the driver, since Wine's loader knows no layers.
const cl_icd_dispatch& umatscope::openClBelow() {
    const char* runtime = std::getenv("OPENCV_OPENCL_RUNTIME");
    static const cl_icd_dispatch functions = functionsOf(LoadLibraryA(runtime != nullptr ? runtime : "OpenCL.dll"));
    return functions;
}
