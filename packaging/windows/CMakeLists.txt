find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)

# umatscope.exe has a console, and umatscope-window.exe is the same program without one.
add_executable(umatscope-window WIN32 ${PROJECT_SOURCE_DIR}/gui/main.cpp)
target_link_libraries(umatscope-window PRIVATE umatscope_gui)
# MinGW's own start-up code calls main in both.
set_target_properties(umatscope-window PROPERTIES qt_no_entrypoint ON)
add_dependencies(umatscope-window umatscope)

configure_file(umatscope.rc.in umatscope.rc @ONLY)
add_library(umatscope_resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/umatscope.rc)
set_target_properties(umatscope_resources PROPERTIES COMPILE_OPTIONS "" LINKER_LANGUAGE CXX)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/umatscope.rc PROPERTIES
                            OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/umatscope.manifest)
foreach(program umatscope umatscope-window)
  target_sources(${program} PRIVATE $<TARGET_OBJECTS:umatscope_resources>)
endforeach()
