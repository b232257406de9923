find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)

# State and commands. They cannot reach Qt Widgets, and need QtGui only to decode BMP.
file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS core/* cli/*)
add_library(umatscope_model STATIC ${model_sources})
umatscope_join_folders(umatscope_model)
target_link_libraries(umatscope_model PUBLIC umatscope_engine Qt6::Gui)
target_precompile_headers(umatscope_model PRIVATE <QtCore> <nlohmann/json.hpp> <CL/opencl.hpp> <filesystem> <fstream> <stop_token>)

file(GLOB_RECURSE window_sources CONFIGURE_DEPENDS */*)
list(REMOVE_ITEM window_sources ${model_sources})
add_library(umatscope_gui STATIC ${window_sources})
umatscope_join_folders(umatscope_gui)
target_link_libraries(umatscope_gui PUBLIC umatscope_model Qt6::Widgets)

target_precompile_headers(umatscope_gui PRIVATE <QtWidgets> <filesystem> <fstream> <stop_token>)
set_target_properties(umatscope_model umatscope_gui PROPERTIES AUTOMOC ON)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB samples CONFIGURE_DEPENDS ${resources}/samples/* ${resources}/kernels/*)
qt_add_resources(umatscope_model bundled PREFIX / BASE ${resources} FILES ${samples} ${resources}/umatscope.png)
set(docs ${PROJECT_SOURCE_DIR}/docs)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${docs}/*.md ${docs}/*.cl ${docs}/*.png)
# These two pages are for developers, and are no part of the manual.
list(REMOVE_ITEM pages ${docs}/architecture.md ${docs}/building.md)
qt_add_resources(umatscope_gui manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${pages})

# packaging/bundle copies Qt's plugins from here.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/qt-plugin-folder.txt CONTENT ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS})

add_executable(umatscope main.cpp)
target_link_libraries(umatscope PRIVATE umatscope_gui)
add_dependencies(umatscope umatscope-watch)
