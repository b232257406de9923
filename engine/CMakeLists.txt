find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(GIF 5.1 REQUIRED)
pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET libwebpdemux libwebp)
find_package(ZLIB REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libheif>=1.12 libopenjp2>=2.5 pugixml)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS wave)
if(WIN32)
  # The loader is looked for at run time, since a machine without a driver has none.
  find_path(OpenCL_INCLUDE_DIRS CL/opencl.hpp REQUIRED)
  set(system_libraries dbghelp shlwapi strmiids ole32 oleaut32)
else()
  find_package(OpenCL REQUIRED)
  pkg_check_modules(DWARF REQUIRED IMPORTED_TARGET libdw)
  set(system_libraries OpenCL::OpenCL PkgConfig::DWARF ${CMAKE_DL_LIBS})
endif()

# Only for their headers. The libraries are loaded at the first video.
pkg_check_modules(FFMPEG REQUIRED libavformat>=59 libavcodec libavutil libswscale)

if(UMATSCOPE_BUILD_APPLICATION)
  add_subdirectory(watch/layer)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "/engine/(api|api/.+|watch/layer|watch/layer/.+|platform/[^/]+)/[^/]+$")
file(GLOB system_sources CONFIGURE_DEPENDS platform/${platform}/*)
list(FILTER system_sources EXCLUDE REGEX "/Guest[^/]*$")
add_library(umatscope_engine STATIC ${sources} ${system_sources})
umatscope_join_folders(umatscope_engine)
# Boost.Wave takes long to compile, so its one user stays out of its folder's unit. GCC cannot see that Wave's strings
# never free their shared empty buffer.
set_source_files_properties(userkernel/source/Preprocessed.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -Wno-free-nonheap-object)
# It also goes into the shared library. Hidden symbols keep its calls as direct as in a program.
set_target_properties(umatscope_engine PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(umatscope_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(umatscope_engine SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS} PRIVATE ${FFMPEG_INCLUDE_DIRS})
target_compile_definitions(umatscope_engine PUBLIC CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
                                                   CL_HPP_MINIMUM_OPENCL_VERSION=120
                                            INTERFACE UMATSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(umatscope_engine PUBLIC umatscope_kernels fmt::fmt Threads::Threads
                                              nlohmann_json::nlohmann_json
                                       PRIVATE PkgConfig::XXHASH PNG::PNG JPEG::JPEG TIFF::TIFF GIF::GIF PkgConfig::WEBP
                                               ZLIB::ZLIB PkgConfig::CODECS ${DEFLATE_LIBRARY} Boost::wave
                                               ${system_libraries})
target_link_options(umatscope_engine INTERFACE ${utf8_paths})
target_precompile_headers(umatscope_engine PRIVATE <CL/opencl.hpp> <fmt/format.h> <nlohmann/json.hpp> <algorithm> <chrono> <filesystem> <map>
                          <fstream> <functional> <stop_token>)

add_subdirectory(api)
