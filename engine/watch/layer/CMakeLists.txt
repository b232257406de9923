# The layer is loaded into other people's programs. It shows them few symbols, and brings its own C++ library, since
# theirs may be older.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
set(borrowed platform/linux/Guest.cpp trace/BuildOptions.cpp own/capture/Variation.cpp)
list(TRANSFORM borrowed PREPEND ${PROJECT_SOURCE_DIR}/engine/)
add_library(umatscope-watch MODULE ${sources} ${borrowed})
umatscope_join_folders(umatscope-watch)
set_target_properties(umatscope-watch PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_include_directories(umatscope-watch PRIVATE ${PROJECT_SOURCE_DIR} ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(umatscope-watch PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(umatscope-watch PRIVATE -fno-sanitize=all -fno-semantic-interposition)
target_link_options(umatscope-watch PRIVATE -fno-sanitize=all -static-libstdc++ LINKER:-z,nodelete LINKER:--gc-sections
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(umatscope-watch PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# The hook for Python lies beside the layer.
file(GLOB_RECURSE scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/../python CONFIGURE_DEPENDS ../python/*.py)
foreach(script IN LISTS scripts)
  configure_file(../python/${script} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/python/${script} COPYONLY)
endforeach()
