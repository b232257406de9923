#include "tests/fuzz/Targets.h"

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    umatscope::test::exerciseParsers({reinterpret_cast<const char*>(data), size});
    return 0;
}
