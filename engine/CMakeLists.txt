find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(umatscope_engine STATIC ${sources})
target_include_directories(umatscope_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(umatscope_engine PUBLIC CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
                                                   CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_link_libraries(umatscope_engine PUBLIC umatscope_kernels OpenCL::OpenCL fmt::fmt Threads::Threads
                                       PRIVATE PkgConfig::XXHASH ${CMAKE_DL_LIBS})
umatscope_precompile(umatscope_engine <CL/opencl.hpp> <fmt/core.h> <algorithm> <chrono> <filesystem> <map>)
