#include "gui/cli/ProbeOption.h"

#include "engine/files/ImageWriter.h"
#include "engine/recipe/ChainJson.h"
#include "engine/userkernel/probing/Probing.h"
#include "gui/core/Format.h"

namespace umatscope {

Option ProbeOption::option() {
    return {{"probe"},
            "LINE:EXPR",
            "LINE:EXPRESSION, such as 7:gx",
            "Give what an expression is in each work-item, just after that line first ran.",
            [this](const std::string& text) { return (order = parseProbe(text)).has_value(); }};
}

ExitStatus ProbeOption::run(const RecipeOptions& shared, const Path& input, const Path& output, bool printsJson) const {
    FilePlan plan = shared.recipe.filePlan();
    plan.readsImage(input, "the input");
    plan.writesImage(output);
    Engine engine(shared.storage());
    const Image values = probeExpression(engine, shared.recipe.requestFor(shared.open(input)), *order).values;
    std::size_t unset = 0;
    for (int y = 0; y < values.height(); ++y)
        unset += std::ranges::count_if(values.row<float>(y), [](float value) { return std::isnan(value); });
    const std::vector<std::string> notices = output.empty() ? std::vector<std::string>() : writeImage({values}, output);
    const Range range = finiteRange(values);
    const bool hasAny = unset < values.shape().samples();
    if (printsJson) {
        printJson({{"input", input.string()},
                   {"output", textOrNull(output.string())},
                   {"notices", notices},
                   {"probe",
                    {{"line", order->line},
                     {"expression", order->expression},
                     {"width", values.width()},
                     {"height", values.height()},
                     {"lowest", hasAny ? Json(range.lowest) : Json()},
                     {"highest", hasAny ? Json(range.highest) : Json()},
                     {"nan", unset}}}});
        return ExitStatus::Success;
    }
    printLine(pathText(input) + ": " + qs(order->expression) +
              QString(" after line %1, %2 x %3, ").arg(order->line).arg(values.width()).arg(values.height()) +
              (hasAny
                   ? "from " + sampleText(range.lowest, Depth::F32) + " to " + sampleText(range.highest, Depth::F32) +
                         (unset > 0 ? ", and " + countText(unset, "NaN") : "")
                   : "NaN throughout") +
              (output.empty() ? "" : " -> " + pathText(output)));
    std::ranges::for_each(notices, printNotice);
    return ExitStatus::Success;
}

} // namespace umatscope
