#include "tests/fuzz/Targets.h"

#include "engine/cache/StoredProgram.h"
#include "engine/files/Orientation.h"
#include "engine/files/Pnm.h"
#include "engine/files/SampleCoding.h"

#include <cmath>
#include <sstream>

namespace umatscope::test {
namespace {

void require(bool holds, const char* promise) {
    if (!holds)
        throw std::logic_error(promise);
}

Image readPnmFrom(const std::string& bytes) {
    std::stringbuf buffer(bytes);
    Input input(buffer);
    return readPnm(input).image;
}

void exercisePnm(std::string_view bytes) {
    const Image image = readPnmFrom(std::string(bytes));
    require(image.shape().samples() <= 8 * bytes.size(), "no sample is invented");
    std::ostringstream written;
    writePnm(image, written);
    require(countDifferences(readPnmFrom(written.str()), image) == 0, "what was read survives a round trip");
}

void exerciseEntry(std::string_view bytes) {
    require(StoredProgram::decode(bytes).encode() == bytes, "only the exact bytes of an entry are accepted");
}

/// The first five bytes choose the coding and the run, and the rest is the row.
void exerciseSamples(std::string_view bytes) {
    if (bytes.size() < 5)
        return;
    const auto byte = [&](std::size_t index) {
        return static_cast<std::size_t>(static_cast<unsigned char>(bytes[index]));
    };
    const SampleCoding coding{static_cast<SampleCoding::Kind>(byte(0) % 3), static_cast<int>(byte(1) % 66), false,
                              byte(0) >= 128};
    const SampleRun run{byte(2) % 8, 1 + byte(3) % 5, 1 + byte(4)};
    Image out({static_cast<int>(run.count), 1, 1, coding.depth()});
    unpackSamples(coding, std::as_bytes(std::span(bytes.substr(5))), run, out.rowData(0), 1);
    const Range range = finiteRange(out);
    const double lowest = coding.kind == SampleCoding::Kind::Signed ? -std::exp2(coding.bits - 1) : 0;
    require(coding.kind == SampleCoding::Kind::Float ||
                (range.lowest >= lowest && range.highest < lowest + std::exp2(coding.bits)),
            "a sample stays within its bits");
}

bool accepts(void (*exercise)(std::string_view), std::string_view bytes) {
    try {
        exercise(bytes);
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

bool exerciseParsers(std::string_view bytes) {
    const int orientation = exifOrientation(bytes);
    require(orientation >= 1 && orientation <= 8, "an orientation is 1 to 8");
    accepts(exerciseSamples, bytes);
    const bool isPnm = bytes.size() >= 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6';
    return accepts(isPnm ? exercisePnm : exerciseEntry, bytes);
}

} // namespace umatscope::test
