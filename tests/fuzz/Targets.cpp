#include "tests/fuzz/Targets.h"

#include "engine/base/Text.h"
#include "engine/cache/StoredProgram.h"
#include "engine/capture/CaptureFile.h"
#include "engine/files/Exif.h"
#include "engine/files/SampleCoding.h"
#include "engine/files/pnm/Pnm.h"
#include "engine/files/tiff/ImageJ.h"
#include "engine/files/tiff/Ome.h"
#include "engine/files/tiff/TiffMetadata.h"
#include "engine/recipe/Area.h"
#include "engine/userkernel/dryrun/DryRun.h"
#include "engine/userkernel/instrument/Rewriter.h"
#include "engine/userkernel/source/BareSource.h"
#include "engine/userkernel/source/BuildLog.h"
#include "engine/userkernel/source/Directives.h"
#include "engine/userkernel/source/Formula.h"
#include "engine/userkernel/source/SourceText.h"
#include "engine/watch/profile/Profile.h"
#include "engine/watch/record/RecordParser.h"
#include "engine/watch/snapshot/SnapshotFile.h"
#include "tests/fuzz/LiveTargets.h"

#include <cmath>
#include <map>
#include <sstream>

namespace umatscope::test {
namespace {

Image readPnmFrom(const std::string& bytes) {
    std::stringbuf buffer(bytes);
    Input input(buffer);
    return readPnm(input).image;
}

void exercisePnm(std::string_view bytes) {
    const Image image = readPnmFrom(std::string(bytes));
    require(image.shape().samples() <= 8 * bytes.size(), "no sample is invented");
    std::ostringstream written;
    writePnm({image}, written);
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

void requireFitting(const StackDescription& stack, int pages) {
    const StackAxes axes = stack.axes.value_or(StackAxes{0});
    require(std::ssize(stack.pageOf) == std::int64_t{axes.channels} * axes.slices * axes.frames &&
                std::ssize(stack.channelNames) == axes.channels,
            "each plane has a page, and each channel a name");
    require(std::ranges::all_of(stack.pageOf, [&](int page) { return page >= 0 && page < pages; }),
            "a plane's page exists");
    require(!stack.pixelSize || (stack.pixelSize->width > 0 && std::isfinite(stack.pixelSize->height)),
            "a pixel has a size");
}

void exerciseDescriptions(std::string_view bytes) {
    constexpr int pages = 12;
    requireFitting(describeOme(bytes, pages, "a.ome.tif"), pages);
    const std::vector<std::string> labels = imageJLabels(bytes, std::array<std::uint32_t, 4>{12, 4, 7, 1U << 31U});
    if (const auto imageJ = ImageJDescription::parse(bytes)) {
        std::vector<std::string> notices;
        requireFitting(imageJ->describe({pages, 1, bytes.size() % 2 == 0, {3, 0.5}, labels}), pages);
        require(imageJ->calibrated(Image({2, 1}), notices).width() == 2, "calibrating keeps the size");
    }
    require(bandNames(bytes, 3).size() == 3, "each band has a name");
    require(exifResolution(bytes).value_or(Resolution{1, 1}).x > 0, "a resolution is positive");
}

void exerciseLogs(std::string_view bytes) {
    parseBuildLog(bytes);
}

/// A source is taken apart for a probe, whatever it holds.
void exerciseProbe(std::string_view bytes) {
    require(std::ranges::count(indented(bytes), '\n') == std::ranges::count(bytes, '\n'), "indenting keeps the lines");
    const std::string code = BareSource(bytes).resolved({"umat_branch_0"});
    require(code.size() == bytes.size(), "every character keeps its place");
    // No input may make the preprocessor read a file.
    const syntax::Syntax syntax(Preprocessed(replaced(code, "include", ""), {}).lexemes, {});
    for (const Aim aim : {Aim::Mistakes, Aim::Item, Aim::Expression, Aim::Cost})
        require(!Rewriter(syntax, {.aim = aim, .entry = "k", .line = 3}).rewritten().text.empty(), "a copy has a text");
}

void exerciseDirectives(std::string_view bytes) {
    if (const std::optional<Number> number = evaluate(bytes, {{"cols", {640}}}))
        require(std::isfinite(number->value), "a formula has a finite value");
    for (const Parameter& parameter : Directives::of(bytes).parameters)
        require(!parameter.name.empty(), "a slider has a name");
}

void exerciseDryRun(std::string_view bytes) {
    using Space = KernelParameter::Space;
    const Preprocessed source(replaced(std::string(bytes), "include", ""), {});
    const Tokens words = source.words();
    const std::vector<KernelParameter> signature{
        {"src", "uchar4", Space::Global}, {"dst", "float", Space::Global}, {"image", "image2d_t"}, {"cols", "int"}};
    for (const std::string& entry : kernelNamesIn(words))
        require(dryRun(words, entry, signature, {.size = {640, 480}, .values = {{"cols", 640}}}).dimensions <= 3,
                "a launch has at most three axes");
}

void exerciseRecord(std::string_view bytes) {
    RecordParser parser;
    Profile profile;
    std::uint64_t events = 0;
    const auto receive = [&](const Event& event) {
        profile.add(event, 0);
        ++events;
    };
    parser.feed(bytes, receive);
    parser.finish(receive);
    profile.finish();
    require(profile.callCount() <= events && events <= parser.lines(), "no call is invented");
}

// No change would pass the checksum, so the bytes are taken as the body and sealed here.
void exerciseSnapshot(std::string_view body) {
    const Snapshot snapshot = decodeSnapshot(snapshotFormat.headFor(body).append(body));
    for (const CallPicture& picture : snapshot.pictures)
        require(imageOf(picture).source().image.shape().bytes() == picture.samples.size(), "a picture has its samples");
    exerciseRecord(snapshot.record);
}

void exerciseCapture(std::string_view body) {
    const Capture capture = decodeCapture(SealedFormat{captureSignature, "", 2}.headFor(body).append(body));
    for (const Capture::Passed& argument : capture.arguments)
        require(argument.kind != Capture::Passed::Kind::Memory || argument.number < capture.buffers.size(),
                "an argument's buffer exists");
}

void exerciseArea(std::string_view bytes) {
    const std::optional<Area> area = Area::parse(std::string(bytes));
    if (!area || area->kind() == Area::Kind::File)
        return;
    require(Area::parse(area->text()).value_or(Area()).numbers() == area->numbers(), "an area survives as text");
    require(area->addOutside({}, {9, 7}, false).shape() == Shape{9, 7}, "an area has the image's size");
}

bool accepts(void (*exercise)(std::string_view), std::string_view bytes) {
    try {
        exercise(bytes);
        return true;
    } catch (const Error&) {
        return false;
    }
}

const std::map<std::string_view, void (*)(std::string_view)> parsers{
    {"samples", exerciseSamples},   {"logs", exerciseLogs},       {"probe", exerciseProbe}, {"record", exerciseRecord},
    {"snapshot", exerciseSnapshot}, {"capture", exerciseCapture}, {"area", exerciseArea}};

/// These run only by their names, since they would slow the trial of all the others down.
const decltype(parsers) namedParsers{{"directives", exerciseDirectives},
                                     {"dry-run", exerciseDryRun},
                                     {"orders", exerciseOrders},
                                     {"note", exerciseNote},
                                     {"setting", exerciseSetting}};

} // namespace

void require(bool holds, const char* promise) {
    if (!holds)
        throw std::logic_error(promise);
}

bool exerciseParser(std::string_view name, std::string_view bytes) {
    return accepts((parsers.contains(name) ? parsers : namedParsers).at(name), bytes);
}

bool exerciseParsers(std::string_view bytes) {
    const int orientation = exifOrientation(bytes);
    require(orientation >= 1 && orientation <= 8, "an orientation is 1 to 8");
    for (const auto& [name, exercise] : parsers)
        accepts(exercise, bytes);
    exerciseDescriptions(bytes);
    const bool isPnm = bytes.size() >= 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6';
    return accepts(isPnm ? exercisePnm : exerciseEntry, bytes);
}

} // namespace umatscope::test
