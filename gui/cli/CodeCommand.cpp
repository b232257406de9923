#include "engine/chain/Engine.h"
#include "gui/cli/ChainCode.h"
#include "gui/cli/Commands.h"
#include "gui/cli/OutputPlan.h"
#include "gui/cli/RecipeFile.h"
#include "gui/core/Format.h"

namespace umatscope {

ExitStatus printCode(const Options& options) {
    const Recipe& recipe = options.recipe;
    const OutputPlan checked(options);
    const Document document = Document::read(options.images.front(), recipe.reading());
    Engine engine(options.storage());
    // The run finds the numbers that stand in for the methods that OpenCV lacks.
    const Report report = engine.evaluator.evaluate(recipe.requestFor(document)).report();
    printLine(qs(chainCode(report, document, options.language)).chopped(1));
    if (!options.savedRecipe.empty())
        writeRecipe(recipe, options.savedRecipe);
    engine.finishStoring();
    return ExitStatus::Success;
}

} // namespace umatscope
