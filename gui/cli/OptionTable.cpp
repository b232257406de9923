#include "gui/cli/OptionTable.h"

#include "engine/base/Text.h"
#include "engine/files/ImageWriter.h"
#include "engine/ops/objects/Objects.h"
#include "engine/own/source/SourceText.h"
#include "gui/cli/ChainOptions.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

template <class Target>
bool store(Target& target, const std::optional<Target>& value) {
    target = value.value_or(target);
    return value.has_value();
}

template <class Target>
bool set(Target& target, const Target& value) {
    target = value;
    return true;
}

std::optional<int> count(const std::string& text) {
    const Value value = parseValue(Numbers{.range = {1, INT_MAX}, .step = 1}, text);
    return isSet(value) ? std::optional(static_cast<int>(std::get<double>(value))) : std::nullopt;
}

std::optional<Language> languageNamed(const std::string& name) {
    return name == "python"                 ? std::optional(Language::Python)
           : name == "c++" || name == "cpp" ? std::optional(Language::Cpp)
                                            : std::nullopt;
}

bool setChannel(Options& options, const std::string& text) {
    if (const std::optional<Channel> keyword = parseChannel(text))
        return set(options.recipe.channel, *keyword);
    return set(options.recipe.band, text) && numberIn(text).value_or(1) >= 1;
}

bool addCapture(Options& options, const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::string launch = text.substr(0, equals);
    const std::size_t colon = launch.find(':');
    const std::string kernel = launch.substr(0, colon);
    const std::optional<int> number = colon == std::string::npos ? 1 : count(launch.substr(colon + 1));
    if (equals >= text.size() - 1 || kernel.empty() || !std::ranges::all_of(kernel, isWordCharacter) || !number)
        return false;
    options.captures.push_back({kernel, static_cast<std::uint64_t>(*number), text.substr(equals + 1)});
    return true;
}

} // namespace

QList<OptionSpec> optionTable() {
    using enum Command;
    using Text = const std::string&;
    const QList<Command> onImage{Window, Run, Code, Tune};
    const QList<Command> any{Window, Code, Run, Tune, Replay, CacheList, CacheClear, CacheCompare, Devices};
    // clang-format off
    return chainOptionTable() + QList<OptionSpec>{
        {{"channel"}, "NAME", "grey, red, green, blue, alpha, all, or a channel's number from 1 or its name in the file",
         "What to threshold: %values. Default: grey.", onImage, setChannel},
        {{"page"}, "N", "a whole number from 1, or for \"run\" all", "The page of a TIFF stack: %values.", onImage,
         [](Options& o, Text v) { return o.command == Run && lowered(v) == "all" ? set(o.allPages, true) : store(o.recipe.page, count(v)); }},
        {{"whole-stack"}, "", "", "With --page all, make the method choose once for all pages.", {Run},
         [](Options& o, Text) { return set(o.wholeStack, true); }},
        {{"nodata"}, "VALUE", "a number, nan or none", "What marks pixels without data: %values. Default: the file's tag.", onImage,
         [](Options& o, Text v) { return store(o.recipe.noData, NoDataChoice::parse(v)); }},
        {{"device"}, "DEVICE", "an index from \"umatscope devices\", part of a name, gpu, cpu or host",
         "Where to run: %values. Default: a GPU, else any device. \"run\" also takes all, to race them.", any,
         [](Options& o, Text v) { return o.command == Run && lowered(v) == "all" ? set(o.allDevices, true) : set(o.recipe.device, qs(v)); }},
        {{"as-opencv"}, "", "", "Launch the threshold as OpenCV would: unpadded rows, its vectors and no local size.", {Window, Run},
         [](Options& o, Text) { return set(o.recipe.asOpenCv, true); }},
        {{"cold"}, "", "", "Open the window on empty, temporary caches and without tuning results.", {Window},
         [](Options& o, Text) { return set(o.startsCold, true); }},
        {{"cache-dir"}, "FOLDER", "a folder",
         "Holds program binaries and tuning results in place of the user's standard folders.", any,
         [](Options& o, Text v) { return set(o.cacheDir, Path(v)); }},
        {{"o", "output"}, "PATH", "a file or a folder",
         "Where \"run\" saves the result, or a folder for several.", {Run},
         [](Options& o, Text v) { return set(o.output, Path(v)); }},
        {{"bits"}, "N", "8 or 1", "Save a binary result as 0 and 255 in 8 bits, or in 1 bit.", {Run},
         [](Options& o, Text v) { return (v == "8" || v == "1") && set(o.bits, v == "8" ? SavedBits::Eight : SavedBits::One); }},
        {{"format"}, "NAME", "png, tif, pgm, ppm or pbm", "The format of results in a folder: %values.", {Run},
         [](Options& o, Text v) { return isSavedFormat(lowered(v)) && set(o.format, lowered(v)); }},
        {{"keep-existing"}, "", "", "Make \"run\" fail for a result whose file exists, and not replace it.", {Run},
         [](Options& o, Text) { return set(o.keepsExisting, true); }},
        {{"objects"}, "FILE", "a file", "Make \"run\" count and measure the objects of every image, into one CSV table.", {Run},
         [](Options& o, Text v) { o.recipe.chain.add({&objectsOperation()}); return set(o.objects, Path(v)); }},
        {{"values"}, "FILE", "a file", "Make \"run\" list each result with its values and the command that repeats it, as CSV.", {Run},
         [](Options& o, Text v) { return set(o.values, Path(v)); }},
        {{"recipe"}, "FILE", "a file", "Take the chain from a recipe. Options given beside it win.", onImage,
         [](Options& o, Text v) { return set(o.recipeFile, Path(v)); }},
        {{"save-recipe"}, "FILE", "a file", "Write the chain as a recipe.", {Run, Code},
         [](Options& o, Text v) { return set(o.savedRecipe, Path(v)); }},
        {{"language"}, "NAME", "python or c++", "What \"code\" writes: %values. Default: python.", {Code},
         [](Options& o, Text v) { return store(o.language, languageNamed(lowered(v))); }},
        {{"repeat"}, "N", "a whole number from 1",
         "Run N times, each as a slider move does: look-up, launch, download.", {Run},
         [](Options& o, Text v) { return store(o.repeat, count(v)); }},
        {{"reference"}, "IMAGE", "an image", "What the result should be, for --verify, the tuner and the Diff view.", onImage,
         [](Options& o, Text v) { return set(o.recipe.reference.path, Path(v)); }},
        {{"verify"}, "", "", "Compare with the host version, the reference or the capture. A difference is a failure.", {Run, Replay},
         [](Options& o, Text) { return set(o.verify, true); }},
        {{"full"}, "", "", "Make \"tune\" try the full grid.", {Tune},
         [](Options& o, Text) { return set(o.fullGrid, true); }},
        {{"forget"}, "", "", "Make \"tune\" remove the stored winner for such an image.", {Tune},
         [](Options& o, Text) { return set(o.forget, true); }},
        {{"check"}, "", "", "Make \"devices\" run every operation against the host version, and print a report.",
         {Devices}, [](Options& o, Text) { return set(o.check, true); }},
        {{"record"}, "FILE", "a file", "Where \"watch\" writes its record, one JSON object a line.", {Watch},
         [](Options& o, Text v) { return set(o.record, Path(v)); }},
        {{"capture"}, "KERNEL=FILE", "KERNEL=FILE, or KERNEL:N=FILE for its Nth launch",
         "Make \"watch\" save a launch for \"replay\". It takes %values, and may repeat.", {Watch}, addCapture, true},
        {{"window"}, "", "", "Make \"watch\" show the calls live in a window.", {Watch},
         [](Options& o, Text) { return set(o.showsWindow, true); }},
        {{"empty-cache"}, "", "", "Make \"watch\" give OpenCV an empty disk cache, in a temporary folder.", {Watch},
         [](Options& o, Text) { return set(o.emptiesCache, true); }},
        {{"trace"}, "FILE", "a file", "Make \"summary\" also export the record as a Chrome trace.", {Summary},
         [](Options& o, Text v) { return set(o.trace, Path(v)); }},
        {{"json"}, "", "", "Print one JSON object a line.", any.mid(2),
         [](Options& o, Text) { return set(o.json, true); }},
        {{"json-errors"}, "", "", "Like --json, and give an image that fails a row with \"error\".", {Run},
         [](Options& o, Text) { return set(o.json, true) && set(o.jsonErrors, true); }},
        {{"h", "help"}, "", "", "Print this help."},
        {{"version"}, "", "", "Print the version."},
    };
    // clang-format on
}

} // namespace umatscope
