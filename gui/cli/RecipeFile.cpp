#include "gui/cli/RecipeFile.h"

#include "engine/base/Text.h"
#include "engine/own/OwnOperation.h"
#include "engine/recipe/OperationTable.h"
#include "gui/cli/ChainJson.h"
#include "gui/core/Files.h"
#include "gui/core/Format.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace umatscope {

namespace {

constexpr int version = 1;
constexpr std::uint64_t mostBytes = 16 << 20;

QJsonObject storedStep(Step step, const Chain& chain) {
    for (const Parameter& parameter : step.operation->parameters) {
        if ((parameter.isShared || !step.operation->isListed()) && chain.effective(parameter.name) == nullptr)
            step.values.unset(parameter.name);
    }
    const auto kernel = step.values.find(key::kernel);
    if (kernel)
        step.values.set(key::kernel, SourceFile{});
    QJsonObject json = toJson(step);
    if (kernel)
        json["source"] = qs(*kernel->text);
    if (!step.isOn)
        json["on"] = false;
    return json;
}

void requireOnlyKeys(const QJsonObject& json, const QStringList& known, const std::string& owner) {
    for (const QString& key : json.keys()) {
        if (!known.contains(key))
            throw Error(owner + " has no key " + key.toStdString());
    }
}

/// A word or a number, as an option would give it.
std::string wordAt(const QJsonObject& json, const QString& key, const char* standard) {
    if (json.contains(key) && !json[key].isString() && !json[key].isDouble())
        throw Error("its \"" + key.toStdString() + "\" is neither a word nor a number");
    return json.contains(key) ? json[key].toVariant().toString().toStdString() : standard;
}

/// Triggers decide what selects, so a step that lacks its own would silently be another.
void requireStepsAsListed(const Chain& chain, const QJsonArray& steps) {
    const std::vector<Step> running = chain.steps();
    Stage reached = Stage::Prepare;
    for (const QJsonValue json : steps) {
        const std::string name = json["name"].toString().toStdString();
        const Operation& operation = *findOperation(name);
        requireOnlyKeys(json.toObject(), {"name", "stage", "parameters", "source", "on"}, "a step");
        if (!json["parameters"].isUndefined() && !json["parameters"].isObject())
            throw Error("the \"parameters\" of the step " + name + " are no JSON object");
        if (!operation.runsApart() && std::exchange(reached, operation.stage) > operation.stage)
            throw Error("its step " + name + " is out of order");
        if (json["parameters"].toObject().contains("kernel") != json["source"].isString())
            throw Error("the kernel of the step " + name + " needs its source");
        if (!json["on"].isUndefined() && (!json["on"].isBool() || !operation.isListed()) && !operation.runsApart())
            throw Error("only a step before or after the threshold can have \"on\", as true or false");
        if (json["on"].toBool(true) &&
            std::ranges::none_of(running, [&](const Step& step) { return step.operation->name == name; }))
            throw Error(operation.trigger.empty() || optionsOf(chain).has(operation.trigger)
                            ? "its step " + name + " contradicts another"
                            : "its step " + name + " lacks the parameter " + operation.trigger);
    }
}

Recipe recipeOf(const QByteArray& bytes) {
    QJsonParseError problem;
    const QJsonObject json = QJsonDocument::fromJson(bytes, &problem).object();
    if (problem.error != QJsonParseError::NoError)
        throw Error(QString("it is not JSON: %1 in line %2")
                        .arg(problem.errorString())
                        .arg(bytes.left(problem.offset).count('\n') + 1)
                        .toStdString());
    if (json["format"].toInt() > version)
        throw Error("it is from a newer version of UMatScope");
    if (json["format"].toInt() < 1 || !json["steps"].isArray())
        throw Error("a recipe has a \"format\" and a list of \"steps\"");
    requireOnlyKeys(json, {"format", "steps", "channel", "band", "nodata"}, "a recipe");
    Recipe recipe{.chain = chainFromJson(json["steps"].toArray()), .band = wordAt(json, "band", "")};
    requireStepsAsListed(recipe.chain, json["steps"].toArray());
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
    return recipe;
}

/// Whether it brings a way to select that takes the place of the recipe's.
bool selectsAnew(const Values& stored, const Values& given) {
    const Operation& old = *selecting(stored).selector().operation;
    const Operation& asked = *selecting(given).selector().operation;
    if (asked.runsApart())
        return given.has(key::kernel);
    if (asked.trigger.empty())
        return (given.has(key::thresh) || given.has(key::method)) && old.find(key::thresh) == nullptr;
    return &asked != &old;
}

} // namespace

Recipe readRecipe(const Path& path) {
    const QByteArray bytes = readBytes(path, mostBytes);
    try {
        return recipeOf(bytes);
    } catch (const Error& error) {
        throw Error("cannot use the recipe " + path.string() + ": " + error.what());
    }
}

void writeRecipe(const Recipe& recipe, const Path& path) {
    const Chain& chain = recipe.chain;
    QJsonArray steps;
    for (const Step& step : chain.row)
        steps << storedStep(step, chain);
    QJsonObject json{{"format", version}, {"channel", qs(name(recipe.channel))}, {"steps", steps}};
    if (!recipe.band.empty())
        json["band"] = qs(recipe.band);
    if (!recipe.noData.followsFile)
        json["nodata"] = qs(recipe.noData.text());
    saveAtomically(path, QJsonDocument(json).toJson().toStdString());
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
