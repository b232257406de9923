#pragma once

#include <CL/cl_icd.h>

/// The functions of OpenCL 1.2, which are all that this program and OpenCV call.
#define UMATSCOPE_OPENCL_FUNCTIONS(each)                                                                                  \
    each(clGetPlatformIDs) each(clGetPlatformInfo) each(clGetDeviceIDs) each(clGetDeviceInfo) each(                       \
        clCreateContext) each(clCreateContextFromType) each(clRetainContext) each(clReleaseContext)                       \
        each(clGetContextInfo) each(clCreateCommandQueue) each(clRetainCommandQueue) each(clReleaseCommandQueue) each(    \
            clGetCommandQueueInfo) each(clCreateBuffer) each(clCreateImage2D) each(clCreateImage3D)                       \
            each(clRetainMemObject) each(clReleaseMemObject) each(clGetSupportedImageFormats) each(                       \
                clGetMemObjectInfo) each(clGetImageInfo) each(clCreateSampler) each(clRetainSampler)                      \
                each(clReleaseSampler) each(clGetSamplerInfo) each(clCreateProgramWithSource) each(                       \
                    clCreateProgramWithBinary) each(clRetainProgram) each(clReleaseProgram) each(clBuildProgram)          \
                    each(clUnloadCompiler) each(clGetProgramInfo) each(clGetProgramBuildInfo) each(clCreateKernel) each(  \
                        clCreateKernelsInProgram) each(clRetainKernel) each(clReleaseKernel) each(clSetKernelArg)         \
                        each(clGetKernelInfo) each(clGetKernelWorkGroupInfo) each(clWaitForEvents) each(                  \
                            clGetEventInfo) each(clRetainEvent) each(clReleaseEvent) each(clGetEventProfilingInfo)        \
                            each(clFlush) each(clFinish) each(clEnqueueReadBuffer) each(clEnqueueWriteBuffer) each(       \
                                clEnqueueCopyBuffer) each(clEnqueueReadImage) each(clEnqueueWriteImage)                   \
                                each(clEnqueueCopyImage) each(clEnqueueCopyImageToBuffer) each(                           \
                                    clEnqueueCopyBufferToImage) each(clEnqueueMapBuffer) each(clEnqueueMapImage)          \
                                    each(clEnqueueUnmapMemObject) each(clEnqueueNDRangeKernel) each(clEnqueueTask) each(  \
                                        clEnqueueNativeKernel) each(clEnqueueMarker) each(clEnqueueWaitForEvents)         \
                                        each(clEnqueueBarrier) each(clGetExtensionFunctionAddress) each(                  \
                                            clCreateFromGLBuffer) each(clCreateFromGLTexture2D)                           \
                                            each(clCreateFromGLTexture3D) each(clCreateFromGLRenderbuffer) each(          \
                                                clGetGLObjectInfo) each(clGetGLTextureInfo)                               \
                                                each(clEnqueueAcquireGLObjects) each(clEnqueueReleaseGLObjects) each(     \
                                                    clSetEventCallback) each(clCreateSubBuffer)                           \
                                                    each(clSetMemObjectDestructorCallback) each(clCreateUserEvent) each(  \
                                                        clSetUserEventStatus) each(clEnqueueReadBufferRect)               \
                                                        each(clEnqueueWriteBufferRect) each(                              \
                                                            clEnqueueCopyBufferRect) each(clCreateSubDevices)             \
                                                            each(clRetainDevice) each(clReleaseDevice) each(              \
                                                                clCreateImage) each(clCreateProgramWithBuiltInKernels)    \
                                                                each(clCompileProgram) each(clLinkProgram) each(          \
                                                                    clUnloadPlatformCompiler) each(clGetKernelArgInfo)    \
                                                                    each(clEnqueueFillBuffer) each(clEnqueueFillImage)    \
                                                                        each(clEnqueueMigrateMemObjects) each(            \
                                                                            clEnqueueMarkerWithWaitList)                  \
                                                                            each(clEnqueueBarrierWithWaitList) each(      \
                                                                                clGetExtensionFunctionAddressForPlatform) \
                                                                                each(clCreateFromGLTexture)

#define UMATSCOPE_EXPORT(name) ".ascii \" -export:" #name "\"\n"
/// Makes a library offer all of them, so that OpenCV can load it in the loader's place.
#define UMATSCOPE_EXPORT_OPENCL asm(".section .drectve\n" UMATSCOPE_OPENCL_FUNCTIONS(UMATSCOPE_EXPORT) ".text\n")

namespace umatscope {

/// Those that a loader has. The others are null, as all are without a loader.
cl_icd_dispatch functionsOf(HMODULE loader);

/// What OpenClFunctions.cpp passes each call on to. The program has one definition, and the watch's layer another.
const cl_icd_dispatch& openClBelow();

} // namespace umatscope
