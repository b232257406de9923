#include "engine/recipe/RecipeFile.h"

#include "engine/base/Files.h"
#include "engine/base/Text.h"
#include "engine/recipe/ChainJson.h"
#include "engine/recipe/OperationTable.h"
#include "engine/userkernel/UserKernelOperation.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace umatscope {

namespace {

constexpr int newestVersion = 2;
constexpr std::uint64_t mostBytes = 16 << 20;

/// A file's name counts from the recipe's folder, if it has one, so that the two can move together.
Path nameFrom(const Path& folder, const Path& file) {
    if (file.empty() || file.string().starts_with(":/"))
        return file;
    if (folder.empty())
        return realPath(file);
    return ("." / realPath(file).lexically_proximate(realPath(folder))).generic_string();
}

/// The result does not lead through the folder unless the file lies in it, since the folder may be a temporary one.
Path fileNamedFrom(const Path& folder, const Path& name) {
    if (name.empty() || name.string().starts_with(":/"))
        return name;
    if (std::ranges::count(name, Path("..")) > 0)
        return realPath(folder / name);
    return folder / (folder.empty() || !name.string().starts_with("./") ? name : Path(name.string().substr(2)));
}

void renameInputs(Step& step, const std::function<Path(const Path&)>& renamed) {
    if (std::optional<NamedImages> images = step.values.find(key::input)) {
        for (auto& [name, file] : *images)
            file.path = renamed(file.path);
        step.values.set(key::input, *images);
    }
}

bool splitsByDefault(const Step& step) {
    return step.operation->name == "split" && !step.values.has("tolerance");
}

/// A recipe gets the oldest version that means the same, so that older releases open it where they can.
int versionFor(const Chain& chain) {
    const auto isNewer = [](const Step& step) {
        return splitsByDefault(step) || !step.values.find(key::input).value_or(NamedImages()).empty();
    };
    return std::ranges::any_of(chain.row, isNewer) ? 2 : 1;
}

/// In version 1, split had another default, and a kernel's further sources counted from the working folder.
void settleStep(Step& step, double version, const Path& folder) {
    if (version < 2 && splitsByDefault(step))
        step.values.set("tolerance", 0.5);
    renameInputs(
        step, [&](const Path& name) { return version < 2 && !isMissing(name) ? name : fileNamedFrom(folder, name); });
}

Json storedStep(Step step, const Chain& chain, const Path& folder) {
    renameInputs(step, [&](const Path& file) { return nameFrom(folder, file); });
    for (const Parameter& parameter : step.operation->parameters) {
        if ((parameter.isShared || !step.operation->isListed()) && chain.effective(parameter.name) == nullptr)
            step.values.unset(parameter.name);
    }
    const auto kernel = step.values.find(key::kernel);
    if (kernel)
        step.values.set(key::kernel, SourceFile{});
    Json json = toJson(step);
    if (kernel)
        json["source"] = *kernel->text;
    if (!step.isOn)
        json["on"] = false;
    return json;
}

void requireOnlyKeys(const Json& json, const std::set<std::string>& known, const std::string& owner) {
    for (const auto& [key, value] : json.items()) {
        if (!known.contains(key))
            throw Error(fmt::format("{} has no key {}", owner, key));
    }
}

/// A word or a number, as an option would give it.
std::string wordAt(const Json& json, const std::string& key, const char* standard) {
    if (!json.contains(key))
        return standard;
    if (!json[key].is_string() && !json[key].is_number())
        throw Error("its \"" + key + "\" is neither a word nor a number");
    return json[key].is_string() ? json[key].get<std::string>() : valueText(json[key].get<double>());
}

/// Triggers decide what selects, so a step that lacks its own would silently be another.
void requireStepsAsListed(const Chain& chain, const Json& steps) {
    const std::vector<Step> running = chain.steps();
    Stage reached = Stage::Prepare;
    for (const Json& json : steps) {
        const std::string name = json["name"].is_string() ? json["name"].get<std::string>() : "";
        const Operation* operation = findOperation(name);
        const Json& parameters = memberOf(json, "parameters");
        const Json& isOn = memberOf(json, "on");
        if (operation == nullptr)
            throw Error("the \"name\" of a step is a word");
        requireOnlyKeys(json, {"name", "stage", "parameters", "source", "on"}, "a step");
        if (json.contains("parameters") && !parameters.is_object())
            throw Error("the \"parameters\" of the step " + name + " are no JSON object");
        if (!operation->takesSource() && std::exchange(reached, operation->stage) > operation->stage)
            throw Error("its step " + name + " is out of order");
        if (parameters.contains(std::string(key::kernel)) != memberOf(json, "source").is_string())
            throw Error("the kernel of the step " + name + " needs its source");
        if (json.contains("on") && (!isOn.is_boolean() || !operation->isListed()) && !operation->takesSource())
            throw Error("only a step before or after the threshold can have \"on\", as true or false");
        if (isOn != false &&
            std::ranges::none_of(running, [&](const Step& step) { return step.operation->name == name; }))
            throw Error(operation->trigger.empty() || optionsOf(chain).has(operation->trigger)
                            ? "its step " + name + " contradicts another"
                            : "its step " + name + " lacks the parameter " + operation->trigger);
    }
}

Json parsed(const std::string& bytes) {
    try {
        return Json::parse(bytes);
    } catch (const Json::exception& error) {
        // The library's own name for the error comes first, in brackets. The line and the column follow.
        const std::string_view cause = error.what();
        throw Error(fmt::format("it is not JSON: {:.200}",
                                replaced(asUtf8(cause.substr(cause.find(' ') + 1)), "at line", "in line")));
    }
}

Recipe recipeOf(const Json& json, const Path& folder) {
    const double format = memberOf(json, "format").is_number() ? json["format"].get<double>() : 0;
    if (format > newestVersion)
        throw Error("it is from a newer version of UMatScope", {.isFromNewerRelease = true});
    if (format < 1 || !memberOf(json, "steps").is_array())
        throw Error("a recipe has a \"format\" and a list of \"steps\"");
    requireOnlyKeys(json, {"format", "steps", "channel", "band", "nodata", "within", "pixel_size"}, "a recipe");

    Recipe recipe{.chain = chainFromJson(json["steps"]), .band = wordAt(json, "band", "")};
    requireStepsAsListed(recipe.chain, json["steps"]);
    for (Step& step : recipe.chain.row)
        settleStep(step, format, folder);
    const std::string channel = wordAt(json, "channel", "grey");
    if (const std::optional<Channel> keyword = parseChannel(channel))
        recipe.channel = *keyword;
    else if (numberIn(channel).value_or(0) >= 1 && recipe.band.empty())
        recipe.band = channel;
    else
        throw Error("there is no channel " + channel);
    const std::optional<NoDataChoice> noData = NoDataChoice::parse(wordAt(json, "nodata", "file"));
    if (!noData)
        throw Error("its \"nodata\" is neither a number, \"none\" nor \"file\"");
    recipe.noData = *noData;
    if (json.contains("within")) {
        const std::optional<Area> area = Area::parse(wordAt(json, "within", ""));
        if (!area)
            throw Error("its \"within\" is no ellipse, polygon or file");
        recipe.within = area->file().empty() ? *area : Area(fileNamedFrom(folder, area->file()));
    }
    recipe.pixelSize = parsePixelSize(wordAt(json, "pixel_size", ""));
    if (json.contains("pixel_size") && !recipe.pixelSize)
        throw Error("its \"pixel_size\" is no length such as 0.65um");
    return recipe;
}

/// Whether it brings a way to select that takes the place of the recipe's.
bool selectsAnew(const Values& stored, const Values& given) {
    const Operation& old = *selecting(stored).selector().operation;
    const Operation& asked = *selecting(given).selector().operation;
    if (asked.takesSource())
        return given.has(key::kernel);
    if (asked.trigger.empty())
        return (given.has(key::thresh) || given.has(key::method)) && old.find(key::thresh) == nullptr;
    return &asked != &old;
}

} // namespace

Recipe readRecipe(const Path& path) {
    const std::string bytes = readFile(path, mostBytes);
    try {
        return recipeOf(parsed(bytes), linkTarget(path).parent_path());
    } catch (const Error& error) {
        throw Error("cannot use the recipe " + path.string() + ": " + error.what(),
                    {.isFromNewerRelease = error.details().isFromNewerRelease});
    }
}

Recipe recipeIn(const std::string& text) {
    try {
        return recipeOf(parsed(text), {});
    } catch (const Error& error) {
        throw Error(std::string("cannot use the recipe: ") + error.what());
    }
}

namespace {

Json storedRecipe(const Recipe& recipe, const Path& folder) {
    const Chain& chain = recipe.chain;
    Json json{{"format", versionFor(chain)}, {"channel", name(recipe.channel)}};
    for (const Step& step : chain.row)
        json["steps"].push_back(storedStep(step, chain, folder));
    if (!recipe.band.empty())
        json["band"] = recipe.band;
    if (!recipe.noData.followsFile)
        json["nodata"] = recipe.noData.text();
    if (const Area& area = recipe.within)
        json["within"] = area.file().empty() ? area.text() : nameFrom(folder, area.file()).string();
    if (recipe.pixelSize)
        json["pixel_size"] = pixelSizeText(*recipe.pixelSize);
    return json;
}

} // namespace

std::string recipeText(const Recipe& recipe) {
    return jsonText(storedRecipe(recipe, {}));
}

void writeRecipe(const Recipe& recipe, const Path& path) {
    saveAtomically(path, jsonText(storedRecipe(recipe, wholePath(linkTarget(path)).parent_path()), 4) + '\n');
}

void takeStoredChain(Recipe& recipe, const Chain& stored) {
    const Values given = recipe.options();
    Values values = optionsOf(stored);
    const bool isAnew = selectsAnew(values, given);
    for (const Operation& operation : operations()) {
        if (isAnew && operation.stage == Stage::Select)
            values.unset(operation.trigger);
    }
    if (given.has(key::thresh))
        values.unset(key::method);
    const Values kept = values;
    values.take(given);
    if (auto numbers = given.find(key::set)) {
        numbers->merge(kept.find(key::set).value_or(NamedNumbers()));
        values.set(key::set, *numbers);
    }
    for (const Stage stage : {Stage::Prepare, Stage::Clean, Stage::Measure}) {
        for (const Step& step : recipe.chain.list(stage).empty() ? stored.list(stage) : std::vector<Step>())
            recipe.chain.add(step);
    }
    recipe.setOptions(values);

    // A stored value goes if it has no effect now, or if it was tuned for a method with another default.
    for (const auto& [name, value] : kept.entries()) {
        const Parameter* used = recipe.chain.effective(name);
        if (!given.has(name) &&
            (used == nullptr || !accepts(used->domain, value) ||
             (!used->isInSampleUnits() && used->defaultFor({}, kept) != used->defaultFor({}, values))))
            values.unset(name);
    }
    recipe.setOptions(values);
}

} // namespace umatscope
