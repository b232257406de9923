#include "gui/kernel/document/DraftRecipe.h"

#include "engine/recipe/OperationTable.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "kernels/Sources.h"

namespace umatscope {
namespace {

/// Takes the user's kernel out of the recipe, and gives its values, with its entry if it stood in that stage.
std::pair<Values, std::optional<std::size_t>> takeUserKernelStep(Recipe& recipe, Stage wanted) {
    const Step focused = recipe.chain.focused();
    if (!focused.operation->isListed()) {
        const Values options = recipe.options();
        Values rest = options;
        rest.unset(key::kernel);
        rest.unset(key::entry);
        recipe.setOptions(rest);
        return {rest != options ? options : Values(), std::nullopt};
    }
    const std::size_t entry = recipe.chain.entryOf(recipe.chain.focus());
    recipe.chain.row.erase(recipe.chain.row.begin() + static_cast<std::ptrdiff_t>(entry));
    return {focused.values, focused.operation->stage == wanted ? std::optional(entry) : std::nullopt};
}

/// Those of the step for this text. It keeps what still fits of the values that the step had.
Values valuesFor(const Draft& draft, const DraftUse& use, Stage stage, const Values& earlier) {
    const std::string extra = draft.options.simplified().toStdString();
    // An entry that the text has lost, as by renaming its only kernel, gives way.
    Values values{{"kernel", SourceFile{draft.isModified() ? Path() : toPath(draft.path),
                                        std::make_shared<const std::string>(draft.text.toStdString())}},
                  {"entry", (draft.kernelNames().size() == 1 || draft.hasPasses()) && !use.hasCapture
                                ? ""
                                : draft.entry.toStdString()},
                  {"time-limit", use.timeLimit}};
    values.set(key::buildOptions, extra.empty() ? Value() : extra);
    if (stage == Stage::Select && !use.hasCapture)
        settleEntry(values);
    const bool keepsValues = !use.isFresh && earlier.has(key::entry) == values.has(key::entry);
    values.set(key::set, keepsValues ? earlier[key::set] : Value());
    NamedImages images = earlier.find(key::input).value_or(NamedImages());
    std::erase_if(images, [&](const auto& image) { return !keepsValues || !draft.text.contains(qs(image.first)); });
    values.set(key::input, images.empty() ? Value() : images);
    values.set(key::localSize,
               keepsValues && !draft.text.contains("// umat: local") ? earlier[key::localSize] : Value());
    return values;
}

} // namespace

Recipe recipeWith(const Recipe& current, const Draft& draft, const DraftUse& use) {
    const Chain& chain = current.chain;
    // Another kernel that stands in for the threshold keeps its place.
    const bool isSelectorTaken = chain.focused().operation->isListed() && chain.selector().operation->takesSource();
    const Stage stage = use.hasCapture                                    ? Stage::Select
                        : isSelectorTaken && draft.place == Stage::Select ? chain.focused().operation->stage
                                                                          : draft.place;
    Recipe recipe = current;
    const auto [earlier, index] = takeUserKernelStep(recipe, stage);
    const bool wasThreshold = chain.selector().operation->hasHostVersion();
    // The launch settings of another kernel are nothing for the threshold.
    if (!wasThreshold && !isSelectorTaken)
        recipe.chain = recipe.chain.untuned();
    const std::string extra = draft.options.simplified().toStdString();
    if (draft.text == qs(kernels::threshold) && extra.empty() && draft.place == Stage::Select && !use.hasCapture &&
        !use.isAlwaysUserKernel)
        return recipe;

    const Values values = valuesFor(draft, use, stage, earlier);
    if (stage != Stage::Select) {
        std::vector<Step>& row = recipe.chain.row;
        if (const Step step{&userKernelOperation(stage), values, true, true}; index)
            row.insert(row.begin() + static_cast<std::ptrdiff_t>(*index), step);
        else
            recipe.chain.add(step);
        return recipe;
    }
    Values given = recipe.options();
    given.unset(recipe.chain.selector().operation->trigger);
    for (const Parameter& parameter : userKernelOperation(stage).parameters) {
        if (!parameter.isTunable || values.has(key::entry) || !wasThreshold)
            given.set(parameter.name, values[parameter.name]);
    }
    recipe.setOptions(given);
    recipe.chain.open(recipe.chain.firstOf(Stage::Select));
    return recipe;
}

} // namespace umatscope
