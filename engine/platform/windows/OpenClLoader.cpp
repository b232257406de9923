#include "engine/platform/windows/OpenClFunctions.h"
#include "engine/platform/windows/Win32.h"

namespace umatscope {

const cl_icd_dispatch& openClBelow() {
    static const cl_icd_dispatch functions =
        functionsOf(LoadLibraryExW(L"OpenCL.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS));
    return functions;
}

} // namespace umatscope
