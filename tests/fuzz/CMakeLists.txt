add_library(umatscope_fuzz_targets STATIC Targets.cpp)
target_link_libraries(umatscope_fuzz_targets PUBLIC umatscope_engine)

# The fuzzer compiles the parsers itself, so that only they are instrumented. Lint sees it in every build.
option(UMATSCOPE_FUZZ "Link umatscope-fuzz with Clang's libFuzzer" OFF)
if(NOT UMATSCOPE_FUZZ)
  add_library(umatscope_fuzz_entry OBJECT EXCLUDE_FROM_ALL Entry.cpp)
  target_include_directories(umatscope_fuzz_entry PRIVATE ${PROJECT_SOURCE_DIR})
  return()
endif()

find_package(fmt REQUIRED)
set(parsers engine/files/pnm/Pnm engine/files/Input engine/files/Decoded engine/files/SampleCoding engine/files/Exif
            engine/files/tiff/ImageJ engine/files/tiff/Ome engine/files/Metadata engine/files/SavedPage engine/files/tiff/TiffMetadata
            engine/files/tiff/TiffFile
            engine/cache/StoredProgram engine/image/Image engine/image/Shape engine/image/Depth engine/base/Memory
            engine/own/checking/OclgrindLog engine/own/probing/BareSource engine/own/probing/Outline
            engine/own/probing/Instrumented engine/own/source/BuildLog engine/own/source/SourceText
            engine/base/Text engine/base/Json engine/platform/linux/Memory engine/platform/linux/Handle)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0.cpp")
add_executable(umatscope-fuzz Entry.cpp Targets.cpp ${parsers})
target_include_directories(umatscope-fuzz PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(umatscope-fuzz PRIVATE umatscope_kernels fmt::fmt xxhash pugixml tiff)
target_compile_options(umatscope-fuzz PRIVATE -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(umatscope-fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
