include(CMakePackageConfigHelpers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(umatscope_library SHARED ${sources})
add_library(UMatScope::umatscope ALIAS umatscope_library)
umatscope_join_folders(umatscope_library)
set_target_properties(umatscope_library PROPERTIES OUTPUT_NAME umatscope EXPORT_NAME umatscope SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(umatscope_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(umatscope_library PRIVATE umatscope_engine)

# The header's functions are all that is exported.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/umatscope/umatscope.h)
file(READ include/umatscope/umatscope.h header)
string(REGEX MATCHALL "umatscope[A-Z][A-Za-z]+" exports "${header}")
list(REMOVE_DUPLICATES exports)
if(WIN32)
  list(JOIN exports "\n" exports)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${exports}\n")
  target_sources(umatscope_library PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
else()
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: ${exports}; local: *; };\n")
  # Its threads and a driver's callbacks can outlive a dlclose.
  target_link_options(umatscope_library PRIVATE LINKER:-z,nodelete LINKER:--as-needed
                      LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()

# The package for Python, with the library inside it.
set(package ${PROJECT_BINARY_DIR}/python/umatscope)
file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/python/umatscope CONFIGURE_DEPENDS python/umatscope/*.py*
     python/umatscope/py.typed)
foreach(script IN LISTS scripts)
  configure_file(python/umatscope/${script} ${package}/${script} COPYONLY)
endforeach()
if(NOT WIN32)
  file(CREATE_LINK ../../lib/libumatscope.so.0 ${package}/libumatscope.so SYMBOLIC)
  # The trials of "umatscope watch" take this copy where a program's Python lacks the package.
  set(trial_package lib/umatscope/package/umatscope)
  file(RELATIVE_PATH library /${trial_package} /${CMAKE_INSTALL_LIBDIR}/libumatscope.so.0)
  file(CREATE_LINK ${library} ${CMAKE_CURRENT_BINARY_DIR}/libumatscope.so SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libumatscope.so DESTINATION ${trial_package} COMPONENT library)
  install(DIRECTORY python/umatscope/ DESTINATION ${trial_package} COMPONENT library PATTERN __pycache__ EXCLUDE)
endif()

# These serve "cmake --install", and with "--component library" the bundle and the zip.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/UMatScope)
write_basic_package_version_file(UMatScopeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS umatscope_library EXPORT UMatScope COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/umatscope TYPE INCLUDE COMPONENT library)
install(EXPORT UMatScope NAMESPACE UMatScope:: FILE UMatScopeConfig.cmake DESTINATION ${package_folder} COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/UMatScopeConfigVersion.cmake DESTINATION ${package_folder} COMPONENT library)
export(EXPORT UMatScope NAMESPACE UMatScope:: FILE ${PROJECT_BINARY_DIR}/UMatScopeConfig.cmake)
