find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(GIF 5.1 REQUIRED)
pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET libwebpdemux libwebp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(umatscope_gui STATIC ${sources})
set_target_properties(umatscope_gui PROPERTIES AUTOMOC ON)
target_compile_definitions(umatscope_gui PUBLIC UMATSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(umatscope_gui PUBLIC umatscope_engine Qt6::Widgets
                                    PRIVATE PNG::PNG JPEG::JPEG TIFF::TIFF GIF::GIF PkgConfig::WEBP)
umatscope_precompile(umatscope_gui <QtWidgets> <filesystem> <stop_token>)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB samples CONFIGURE_DEPENDS ${resources}/samples/* ${resources}/kernels/*)
qt_add_resources(umatscope_gui bundled PREFIX / BASE ${resources} FILES ${samples} ${resources}/umatscope.png)

# packaging/bundle copies Qt's plugins from here.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/qt-plugin-folder.txt CONTENT ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS})

add_executable(umatscope main.cpp)
target_link_libraries(umatscope PRIVATE umatscope_gui)
