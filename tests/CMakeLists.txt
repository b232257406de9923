find_package(Qt6 6.4 REQUIRED COMPONENTS Test Widgets)

find_package(Threads REQUIRED)
find_package(TIFF REQUIRED)

# Debian ships OpenCV's CMake package only with all of OpenCV, and three modules are enough here.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGPROC opencv_imgproc REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp support/*.h support/${platform}/*.cpp)
add_library(umatscope_support STATIC ${sources})
umatscope_join_folders(umatscope_support)
target_include_directories(umatscope_support SYSTEM PUBLIC ${OPENCV_INCLUDE_DIR})
target_link_libraries(umatscope_support PUBLIC umatscope_gui Qt6::Test TIFF::TIFF ${OPENCV_IMGPROC} ${OPENCV_CORE})
target_precompile_headers(umatscope_support PRIVATE <QtWidgets> <QTest> <CL/opencl.hpp> <opencv2/imgproc.hpp> <random> <thread>)

file(GLOB_RECURSE suites CONFIGURE_DEPENDS *Test.cpp)
if(WIN32)
  # It looks into Linux's loader.
  list(FILTER suites EXCLUDE REGEX "/(Devices|Needs)Test")
else()
  list(FILTER suites EXCLUDE REGEX /tests/windows/)
endif()
add_executable(umatscope-tests main.cpp released/Observation.cpp ${suites})
umatscope_join_folders(umatscope-tests)
set_target_properties(umatscope-tests PROPERTIES AUTOMOC ON)
# Test bodies do little work themselves, and they build twice as fast without optimisation.
target_compile_options(umatscope-tests PRIVATE -O0)
target_precompile_headers(umatscope-tests PRIVATE <QtWidgets> <QTest> <CL/opencl.hpp> <opencv2/imgproc.hpp> <random> <thread>)

add_executable(umatscope-watched watched/Watched.cpp watched/PlainOpenCl.cpp watched/${platform}/Child.cpp)
target_include_directories(umatscope-watched PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(umatscope-watched SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(umatscope-watched PRIVATE CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_compile_options(umatscope-watched PRIVATE -fno-sanitize=all -g)
target_link_options(umatscope-watched PRIVATE -fno-sanitize=all)
target_link_libraries(umatscope-watched PRIVATE ${OPENCV_IMGPROC} ${OPENCV_CORE} Threads::Threads)

add_subdirectory(fuzz)
target_link_libraries(umatscope-tests PRIVATE umatscope_fuzz_targets)
set(suite_seconds 900)
if(UMATSCOPE_SANITIZE)
  # Sanitizers reserve terabytes of addresses and hold on to freed memory, which some tests have to allow for.
  target_compile_definitions(umatscope-tests PRIVATE UMATSCOPE_SANITIZED)
  set(suite_seconds 2700)
endif()
set_property(SOURCE support/Cli.cpp support/Fixtures.cpp PROPERTY COMPILE_DEFINITIONS UMATSCOPE_SUITE_SECONDS=${suite_seconds})

target_link_libraries(umatscope-tests PRIVATE umatscope_support)
add_dependencies(umatscope-tests umatscope umatscope-watched umatscope_library)

# The programs look for their data beside their own folder, which also holds in a bundle.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/data ${PROJECT_BINARY_DIR}/test-data SYMBOLIC)

if(WIN32)
  # tests/windows/run starts the suites. Wine's DbgHelp reads DWARF up to version 4.
  target_compile_options(umatscope-watched PRIVATE -gdwarf-4)
  set(loader ${PROJECT_SOURCE_DIR}/engine/platform/windows)
  target_sources(umatscope-watched PRIVATE ${loader}/OpenClFunctions.cpp watched/windows/Loader.cpp)
  target_compile_definitions(umatscope-watched PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_sources(umatscope-tests PRIVATE $<TARGET_OBJECTS:umatscope_resources>)
  add_library(wine-callbacks MODULE windows/Callbacks.cpp ${loader}/OpenClFunctions.cpp)
  target_include_directories(wine-callbacks SYSTEM PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
  target_compile_definitions(wine-callbacks PRIVATE CL_TARGET_OPENCL_VERSION=120)
  set_target_properties(wine-callbacks PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_executable(env windows/Env.cpp)
  target_link_libraries(env PRIVATE umatscope_engine)
  return()
endif()

find_package(OpenCL REQUIRED)
target_link_libraries(umatscope-watched PRIVATE OpenCL::OpenCL)

file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp bench/*.h)
add_executable(umatscope-bench ${sources})
umatscope_join_folders(umatscope-bench)
target_link_libraries(umatscope-bench PRIVATE umatscope_support)
add_dependencies(umatscope-bench umatscope umatscope-watched)
target_precompile_headers(umatscope-bench REUSE_FROM umatscope_support)

add_library(umatscope-faults MODULE faults/Injector.cpp)
set_target_properties(umatscope-faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_definitions(umatscope-faults PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_compile_options(umatscope-faults PRIVATE -fno-sanitize=all)

add_library(umatscope-real-fork MODULE sanitizers/RealFork.cpp)
set_target_properties(umatscope-real-fork PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_options(umatscope-real-fork PRIVATE -fno-sanitize=all)
target_link_options(umatscope-real-fork PRIVATE -fno-sanitize=all)
add_dependencies(umatscope-tests umatscope-faults umatscope-real-fork)

find_library(OPENCV_IMGCODECS opencv_imgcodecs REQUIRED)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/opencv-command.txt
     CONTENT "${CMAKE_CXX_COMPILER}\n-isystem\n${OPENCV_INCLUDE_DIR}\n${OPENCV_IMGCODECS}\n${OPENCV_IMGPROC}\n${OPENCV_CORE}\n")

# All suites of one run share a driver cache, which starts empty.
set(driver_cache ${PROJECT_BINARY_DIR}/test-driver-cache)
add_test(NAME EmptyDriverCache COMMAND ${CMAKE_COMMAND} -E rm -rf ${driver_cache})
set_tests_properties(EmptyDriverCache PROPERTIES FIXTURES_SETUP driver_cache)
# The others are the quick set, which has to stay under 3 minutes on 2 cores.
set(slow_suites BandsAndMasksTest CombinationsTest FindingTest LastWorkTest LookTest SlidersTest KeptFilesTest OddVideosTest QueueTest RecordingTest
                ArgumentsTest ArgumentsWindowTest PassesTest PastedKernelTest CaptureTest ChainCodeTest ChainWindowTest CheckTest CostTest SearchTest CountingTest CountingWindowTest DebuggerTest ProbeTest DemoCommandsTest DriversTest EditedKernelTest HardFilesTest
                InterruptionTest KernelCodeTest LinesTest LiveScriptTest LiveWindowTest LocalTest NoDataTest ObjectsTest OclgrindTest OperationsTest ShortcutsTest StacksTest UserKernelTest
                CausesTest TrialsTest UserKernelWindowTest ReleasedTest ReplaceTest SoakTest SplitTest StepsTest VideoRunTest ViewTest WholeFilesTest WorkspacesTest)
foreach(suite IN LISTS suites)
  get_filename_component(name ${suite} NAME_WE)
  add_test(NAME ${name} COMMAND umatscope-tests ${name})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED driver_cache TIMEOUT ${suite_seconds}
                                          ENVIRONMENT UMATSCOPE_TEST_DRIVER_CACHE=${driver_cache})
  if(name IN_LIST slow_suites)
    # Costly tests start first, so that no core is idle at the end.
    set_tests_properties(${name} PROPERTIES COST 100)
  else()
    set_tests_properties(${name} PROPERTIES LABELS quick)
  endif()
endforeach()

# It is built here so that the linter has its flags. The packaging checks build and run it as its user would.
add_library(umatscope-library-user OBJECT library/user/User.cpp)
target_include_directories(umatscope-library-user SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(umatscope-library-user PRIVATE UMatScope::umatscope)
target_compile_options(umatscope-library-user PRIVATE -O0)

# Debian's Python has OpenCV. Further arguments are variables for the environment.
function(umatscope_library_test name module)
  add_test(NAME Library.${name} COMMAND /usr/bin/python3 -B -m unittest test_${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/library)
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python UMATSCOPE_PROGRAM=$<TARGET_FILE:umatscope>
                  UMATSCOPE_TEST_DRIVER_CACHE=${driver_cache} ${ARGN})
  set_tests_properties(Library.${name} PROPERTIES FIXTURES_REQUIRED driver_cache TIMEOUT 900 COST 100 ENVIRONMENT "${environment}")
endfunction()

if(NOT UMATSCOPE_SANITIZE)
  foreach(module chain functions process)
    umatscope_library_test(${module} ${module})
  endforeach()
  umatscope_library_test(functionsOfGpus functions UMATSCOPE_TREAT_AS=gpu)

  set(packaging_checks package bundle wheel)
  if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
    list(APPEND packaging_checks clone dependency)
  endif()
  foreach(check IN LISTS packaging_checks)
    add_test(NAME Packaging.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/check ${check} ${PROJECT_BINARY_DIR})
  endforeach()
  add_test(NAME Packaging.manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/manual ${PROJECT_BINARY_DIR})
  set_tests_properties(Packaging.manual PROPERTIES FIXTURES_REQUIRED driver_cache)
  foreach(check IN LISTS packaging_checks ITEMS manual)
    # Two Xvfb servers that start together can pick the same display.
    set_tests_properties(Packaging.${check} PROPERTIES TIMEOUT 900 RESOURCE_LOCK display COST 200)
  endforeach()
endif()
