add_library(umatscope_fuzz_targets STATIC LiveTargets.cpp Targets.cpp)
target_link_libraries(umatscope_fuzz_targets PUBLIC umatscope_engine)

# Lint sees the fuzzer in every build. It links only with the preset "fuzz", which instruments the engine.
add_executable(umatscope-fuzz EXCLUDE_FROM_ALL Entry.cpp)
target_link_libraries(umatscope-fuzz PRIVATE umatscope_fuzz_targets)
target_link_options(umatscope-fuzz PRIVATE -fsanitize=fuzzer)
