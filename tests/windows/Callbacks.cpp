// Wine's OpenCL with callbacks for events. Wine 8 lacks them, and OpenCV then repeats each kernel's work on the CPU.

#include "engine/platform/windows/OpenClFunctions.h"

#include <functional>
#include <memory>

UMATSCOPE_EXPORT_OPENCL;

const cl_icd_dispatch& umatscope::openClBelow() {
    static const cl_icd_dispatch functions = [] {
        cl_icd_dispatch wines = functionsOf(LoadLibraryW(L"OpenCL.dll"));
        wines.clSetEventCallback = [](cl_event event, cl_int, void (*notify)(cl_event, cl_int, void*), void* data) {
            clRetainEvent(event);
            // MinGW cannot detach a std::thread that has ended already.
            const auto wait = [](void* work) -> DWORD {
                const std::unique_ptr<std::function<void()>> owned(static_cast<std::function<void()>*>(work));
                (*owned)();
                return 0;
            };
            CloseHandle(CreateThread(nullptr, 0, wait, new std::function<void()>([=] {
                                         clWaitForEvents(1, &event);
                                         notify(event, CL_COMPLETE, data);
                                         clReleaseEvent(event);
                                     }),
                                     0, nullptr));
            return CL_SUCCESS;
        };
        return wines;
    }();
    return functions;
}
