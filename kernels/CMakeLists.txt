# Every .cl file becomes a string in `umatscope::kernels`, declared in the generated "kernels/Sources.h".
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS *.cl)
set(generated ${PROJECT_BINARY_DIR}/generated)

set(declarations "")
set(embedded "")
foreach(file IN LISTS kernel_files)
  get_filename_component(name ${file} NAME_WE)
  string(APPEND declarations "extern const std::string_view ${name};\n")
  add_custom_command(
    OUTPUT ${generated}/kernels/${name}.cpp
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DNAME=${name} -DOUTPUT=${generated}/kernels/${name}.cpp
            -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
    DEPENDS ${file} Embed.cmake
    COMMENT "Embedding ${name}.cl"
    VERBATIM)
  list(APPEND embedded ${generated}/kernels/${name}.cpp)
endforeach()

file(CONFIGURE OUTPUT ${generated}/kernels/Sources.h CONTENT
     "#pragma once\n#include <string_view>\nnamespace umatscope::kernels {\n${declarations}}\n")

add_library(umatscope_kernels STATIC ${embedded})
umatscope_join_folders(umatscope_kernels)
set_target_properties(umatscope_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(umatscope_kernels PUBLIC ${generated})
