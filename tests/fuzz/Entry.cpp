#include "tests/fuzz/LiveTargets.h"
#include "tests/fuzz/Targets.h"

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

/// Adds the seeds that no file supplies to the corpus, which is the first argument.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    int number = 0;
    if (*count > 1 && std::filesystem::is_directory((*arguments)[1])) {
        for (const std::string& seed : umatscope::test::liveSeeds())
            std::ofstream(std::filesystem::path((*arguments)[1]) / ("live-" + std::to_string(++number))) << seed;
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const parser = std::getenv("UMATSCOPE_FUZZED_PARSER");
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    if (parser != nullptr && *parser != '\0')
        umatscope::test::exerciseParser(parser, bytes);
    else
        umatscope::test::exerciseParsers(bytes);
    return 0;
}
