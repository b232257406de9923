set(app_id org.umatscope.UMatScope)

install(TARGETS umatscope)
# The program looks there, from its own folder.
install(TARGETS umatscope-watch DESTINATION lib/umatscope)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/engine/watch/python DESTINATION lib/umatscope FILES_MATCHING PATTERN *.py
        PATTERN __pycache__ EXCLUDE)
# Debian's Python looks there for the package, which the library's own rules have installed.
file(CREATE_LINK ../../umatscope/package/umatscope ${CMAKE_CURRENT_BINARY_DIR}/umatscope SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/umatscope DESTINATION lib/python3/dist-packages)
install(FILES ${app_id}.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${app_id}.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ../resources/umatscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps RENAME ${app_id}.svg)
install(FILES ../resources/umatscope.png DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/128x128/apps RENAME ${app_id}.png)
install(FILES umatscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(doc_folder ${CMAKE_INSTALL_DATADIR}/doc/umatscope)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md DESTINATION ${doc_folder})
# The manual's commands name these.
install(DIRECTORY ../resources/samples ../resources/kernels DESTINATION ${doc_folder}/resources)
install(FILES ../LICENSE DESTINATION ${doc_folder} RENAME copyright)
install(DIRECTORY ../docs DESTINATION ${doc_folder})
# The terms of the headers that are compiled in. The shared libraries are the system's own.
execute_process(COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/licences ${CMAKE_CURRENT_BINARY_DIR}/licenses ERROR_QUIET)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/licenses DESTINATION ${doc_folder} OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME umatscope)
set(CPACK_PACKAGE_CONTACT "The UMatScope developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "UMatScope thresholds an image on an OpenCL device as you drag a slider, and\nshows whether each move compiled a kernel or hit the program cache.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# What is loaded at run time, which dpkg-shlibdeps cannot see. PoCL also runs ld. Images are decoded by the linked
# libraries and by QtGui itself, so Qt's image plugins serve only for pasting unusual clipboard formats.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, qt6-image-formats-plugins, pocl-opencl-icd | opencl-icd, binutils, fonts-dejavu-core, fonts-inter, fonts-jetbrains-mono")
string(REGEX MATCH "^[0-9]+" avformat ${FFMPEG_libavformat_VERSION})
string(REGEX MATCH "^[0-9]+" swscale ${FFMPEG_libswscale_VERSION})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-numpy, libavformat${avformat}, libavdevice${avformat}, libswscale${swscale}")
include(CPack)
