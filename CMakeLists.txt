cmake_minimum_required(VERSION 3.22)
project(UMatScope VERSION 0.4.0 DESCRIPTION "Image threshold viewer with live OpenCL tuning" LANGUAGES C CXX)

option(UMATSCOPE_BUILD_APPLICATION "Build the window and the commands, which need Qt, beside the library" ${PROJECT_IS_TOP_LEVEL})
option(UMATSCOPE_BUILD_TESTS "Build the tests and the benchmark, which need OpenCV" OFF)
option(UMATSCOPE_WERROR "Treat compiler warnings as errors" $ENV{UMATSCOPE_WERROR})
option(UMATSCOPE_UNITY "Compile each folder as one unit, which is faster from scratch and slower after one edit" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without the sloppiness ccache skips every file that uses a precompiled header. The rest makes a miss cheap.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_DEPEND=1 CCACHE_INODECACHE=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE_PROGRAM})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
                    $<$<BOOL:${UMATSCOPE_WERROR}>:-Werror>)

if(WIN32)
  set(platform windows)
  enable_language(RC)
  # Windows 10, and none of its headers' macros for min and max.
  add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX _USE_MATH_DEFINES)
  # The other semaphore of g++ 12 can miss its release there, and a thread that is asked to stop then never ends.
  add_compile_definitions(_GLIBCXX_USE_POSIX_SEMAPHORE=1)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
  # As on Linux. Each thread gets that much too, of which only the part in use takes memory.
  add_link_options(LINKER:--stack,8388608)
  # For all that links engine/platform/windows/PathText.cpp.
  set(utf8_paths LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
else()
  set(platform linux)
endif()

set(UMATSCOPE_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")
if(UMATSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${UMATSCOPE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${UMATSCOPE_SANITIZE})
endif()

# Names that are local to a file therefore have to be unique in its folder.
function(umatscope_join_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${UMATSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# The moc of Qt 6.4 cannot parse libstdc++'s <concepts>, whose include guard this is.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)

find_package(PkgConfig REQUIRED)
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
add_subdirectory(kernels)
add_subdirectory(engine)
if(NOT UMATSCOPE_BUILD_APPLICATION)
  return()
endif()
add_subdirectory(gui)
if(WIN32)
  add_subdirectory(packaging/windows)
else()
  add_subdirectory(packaging)
endif()

if(UMATSCOPE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
