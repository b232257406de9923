#include "engine/recipe/options/RecipeOptions.h"

#include "engine/base/Text.h"
#include "engine/capture/CaptureFile.h"
#include "engine/recipe/Consistency.h"
#include "engine/recipe/RecipeFile.h"
#include "engine/userkernel/UserKernelOperation.h"

namespace umatscope {
namespace {

bool setChannel(Recipe& recipe, const std::string& text) {
    return store(recipe.channel, parseChannel(text)) || (store(recipe.band, text) && numberIn(text).value_or(1) >= 1);
}

void readSourceFile(Values& values, const FileReaders& readers) {
    if (const auto file = values.find(key::kernel))
        values.set(key::kernel,
                   SourceFile{file->path, std::make_shared<const std::string>(readers.readKernel(file->path))});
}

void takeRecipe(Recipe& recipe, const Recipe& stored, const std::set<std::string>& given) {
    takeStoredChain(recipe, stored.chain);
    if (!given.contains("channel") &&
        stored.chain.selector().operation->needsColour() == recipe.chain.selector().operation->needsColour()) {
        recipe.channel = stored.channel;
        recipe.band = stored.band;
    }
    if (!given.contains("nodata"))
        recipe.noData = stored.noData;
    if (!given.contains("within"))
        recipe.within = stored.within;
    if (!given.contains("pixel-size"))
        recipe.pixelSize = stored.pixelSize;
}

} // namespace

Options EngineOptions::options() {
    return {{{"device"},
             "DEVICE",
             "an index from \"umatscope devices\", part of a name, gpu, cpu or host",
             "Where to run: %values. Default: a GPU, else any device.",
             [this](const std::string& text) { return store(device, text); }},
            {{"cache-dir"},
             "FOLDER",
             "a folder",
             "Holds programs and tuning results in place of the user's standard folders.",
             [this](const std::string& text) { return store(cacheFolder, Path(text)); }}};
}

Storage EngineOptions::storage() const {
    return cacheFolder.empty() ? Storage::standard() : Storage::inFolder(wholePath(cacheFolder));
}

Options RecipeOptions::options(ParameterFilter filter) {
    using Text = const std::string&;
    const Options ofImage{
        {{"channel"},
         "NAME",
         "grey, red, green, blue, alpha, all, or a channel's number from 1 or its name in the file",
         "What to threshold: %values. Default: grey.",
         [this](Text text) { return setChannel(recipe, text); }},
        {{"page"},
         "N",
         "a whole number from 1, or for \"run\" all",
         "The page of a stack, or a video's frame: %values.",
         [this](Text text) { return store(recipe.page, countIn(text)); }},
        {{"nodata"},
         "VALUE",
         "a number, nan or none",
         "What marks pixels without data: %values. Default: the file's tag.",
         [this](Text text) { return store(recipe.noData, NoDataChoice::parse(text)); }},
        {{"within"},
         "AREA",
         "ellipse:X,Y,RX,RY, polygon:X,Y,X,Y,X,Y,... or a mask file",
         "Treat what lies outside as no-data: %values.",
         [this](Text text) { return store(recipe.within, Area::parse(text)); }},
        {{"pixel-size"},
         "LENGTH",
         "a length such as 0.65um, or 0.5x0.8um",
         "In place of the file's: %values.",
         [this](Text text) { return (recipe.pixelSize = parsePixelSize(text)).has_value(); }},
        fileOption("truth", "Score the result against this mask or these labels.", recipe.reference.path),
        fileOption("recipe", "Take the chain from a recipe. Options beside it win.", recipeFile),
        fileOption("reference", "An image of what the result should be.", recipe.reference.path),
        toleranceOption()};
    return chainOptions(recipe, filter) + ofImage + EngineOptions::options();
}

Option RecipeOptions::asOpenCvOption() {
    return flagOption("as-opencv", "Launch the threshold as OpenCV would.", recipe.asOpenCv);
}

Option RecipeOptions::toleranceOption() {
    return {{"tolerance"},
            "X",
            "a number from 0",
            "The largest difference from the reference that counts as none. Default: 0.",
            [this](const std::string& text) {
                const Value value = parseValue(Numbers{.range = {0, Numbers::finite}}, text);
                return isSet(value) && store(recipe.tolerance, std::get<double>(value));
            }};
}

Document RecipeOptions::open(const Path& path) const {
    return looksLikeCapture(path) ? Document::ofCapture(path)
                                  : Document::read(path, recipe.reading(), readers.openImage);
}

void RecipeOptions::complete(const std::set<std::string>& given, bool hasCapture) {
    recipe.device = device;
    for (Step& step : recipe.chain.row)
        readSourceFile(step.values, readers);
    readSourceFile(recipe.idle, readers);
    if (!recipeFile.empty())
        stored = readRecipe(recipeFile);
    if (stored)
        takeRecipe(recipe, *stored, given);
    completeChain(recipe, hasCapture);
    if (recipe.chain.selector().operation->needsColour() && !given.contains("channel"))
        recipe.channel = Channel::All;
    recipe.readInputs(readers.openImage);
    if (given.contains("truth") && given.contains("reference"))
        throw Error::ofUsage("give --truth or --reference, and not both");
    if (given.contains("truth"))
        recipe.reference = truthOf(Document::read(recipe.reference.path, {}, readers.openImage), recipe.connectivity());
    else if (!recipe.reference.path.empty())
        recipe.reference = readReference(recipe.reference.path, readers.openImage);
    if (recipe.asOpenCv && (!recipe.requestFor({}).launchesAsOpenCv() || recipe.chain != recipe.chain.untuned()))
        throw Error::ofUsage("--as-opencv is for the built-in threshold, and takes the place of its launch settings");
}

} // namespace umatscope
