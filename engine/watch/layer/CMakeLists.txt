# The layer is loaded into other people's programs. It shows them few symbols, and brings its own C++ library, since
# theirs may be older.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
set(borrowed platform/${platform}/Guest.cpp trace/BuildOptions.cpp capture/Variation.cpp
             platform/${platform}/SharedFile.cpp userkernel/source/Tokens.cpp watch/record/Declarations.cpp
             watch/live/KernelNumbers.cpp)
if(WIN32)
  list(APPEND borrowed platform/windows/GuestLoader.cpp platform/windows/Handle.cpp platform/windows/OpenClFunctions.cpp
                       platform/windows/PathText.cpp)
endif()
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/engine/)
add_library(umatscope-watch MODULE ${sources} ${borrowed})
umatscope_join_folders(umatscope-watch)
set_target_properties(umatscope-watch PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_include_directories(umatscope-watch PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(umatscope-watch SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(umatscope-watch PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(umatscope-watch PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
  # One list of exports serves both linkers.
  file(READ exports.map exports)
  string(REGEX MATCHALL "(cl|umatscope)[A-Z][A-Za-z]+" exports "${exports}")
  list(JOIN exports "\n" exports)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${exports}\n")
  target_sources(umatscope-watch PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
  set_target_properties(umatscope-watch PROPERTIES PREFIX "")
  target_link_options(umatscope-watch PRIVATE -static ${utf8_paths})
  target_link_libraries(umatscope-watch PRIVATE dbghelp)
else()
  target_compile_options(umatscope-watch PRIVATE -fno-sanitize=all -fno-semantic-interposition)
  target_link_options(umatscope-watch PRIVATE -fno-sanitize=all -static-libstdc++ LINKER:-z,nodelete LINKER:--gc-sections
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

# The hook for Python lies beside the layer.
file(GLOB_RECURSE scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/../python CONFIGURE_DEPENDS ../python/*.py)
foreach(script IN LISTS scripts)
  configure_file(../python/${script} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/python/${script} COPYONLY)
endforeach()
