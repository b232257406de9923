#include "tests/fuzz/Targets.h"

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const parser = std::getenv("UMATSCOPE_FUZZED_PARSER");
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    if (parser != nullptr && *parser != '\0')
        umatscope::test::exerciseParser(parser, bytes);
    else
        umatscope::test::exerciseParsers(bytes);
    return 0;
}
