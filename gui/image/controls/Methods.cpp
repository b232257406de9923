#include "gui/image/controls/Methods.h"

#include "engine/ops/Presentation.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"

#include <QPointer>

#include <cmath>

namespace umatscope {
namespace {

bool offersMethods(const Operation& operation) {
    return (operation.stage == Stage::Choose || operation.stage == Stage::Select) && !operation.takesSource();
}

/// The part of the image that the workbench shows, as large as fits.
FrameGeometry thumbnailGeometry(const Viewport& shown, QSize most) {
    const Rect visible = shown.geometry().visible();
    const QSize size = QSize(visible.width, visible.height).scaled(most, Qt::KeepAspectRatio);
    Viewport viewport;
    viewport.setImageSize(shown.imageSize());
    viewport.setFrameSize(size);
    viewport.zoomTo(std::max(1.0 * size.width() / visible.width, 1.0 * size.height() / visible.height), {});
    viewport.panBy(-viewport.toFrame(QPointF(visible.x, visible.y)));
    return viewport.geometry();
}

Values withoutKernel(Values options) {
    options.unset(key::kernel);
    options.unset(key::entry);
    return options;
}

bool isAskedFor(const Method& method, const Values& options) {
    const Chain chain = selecting(withoutKernel(options));
    const Step& active =
        chain.selector().operation->trigger.empty() && chain.chooser() != nullptr ? *chain.chooser() : chain.selector();
    return active.operation == method.operation &&
           (method.choice.name.empty() || options[method.operation->trigger] == Value(method.choice.name));
}

} // namespace

bool Method::isIn(const Recipe& recipe) const {
    return isAskedFor(*this, recipe.options());
}

QStringList Method::putInto(Values& values, const StepInput& stepInput) const {
    if (isAskedFor(*this, values))
        return {};
    const Values before = values;
    for (const Operation& other : operations()) {
        // A method goes on choosing thresh for a selection that builds on it.
        if (offersMethods(other) && (operation->trigger.empty() || operation->find(other.chooses) == nullptr))
            values.unset(other.trigger);
    }
    if (const Parameter* trigger = operation->find(operation->trigger))
        values.set(trigger->name, choice.name.empty() ? trigger->defaultFor(stepInput, values) : choice.name);

    QStringList said;
    for (const Parameter& parameter : selecting(values).selector().operation->parameters) {
        if (!isTrigger(parameter.name) &&
            parameter.defaultFor(stepInput, before) != parameter.defaultFor(stepInput, values) &&
            before.has(operation->trigger))
            values.unset(parameter.name);
        const auto* choices = std::get_if<Choices>(&parameter.domain);
        if (choices == nullptr || !values.has(parameter.name) || accepts(*choices, values[parameter.name]))
            continue;
        values.set(parameter.name, choices->all.front().name);
        said << qs(parameter.title + " is now " + choices->all.front().title + ", since this method takes only " +
                   expectation(*choices) + '.');
    }
    return said;
}

std::vector<Method> allMethods() {
    std::vector<Method> methods;
    for (const Operation& operation : operations()) {
        const Parameter* trigger = operation.find(operation.trigger);
        const auto* choices = trigger != nullptr ? std::get_if<Choices>(&trigger->domain) : nullptr;
        if (!offersMethods(operation) || (operation.stage == Stage::Choose && choices == nullptr))
            continue;
        for (Choice choice : choices != nullptr ? choices->all : std::vector{Choice{.title = operation.title}}) {
            if (choice.help.empty())
                choice.help = operation.help;
            methods.push_back({&operation, choice});
        }
    }
    return methods;
}

void applyMethod(Workbench& workbench, const Method& method, const Values& settings) {
    const Chain& chain = workbench.chain();
    Values options = workbench.recipe().options();
    if (const Step* chooser = chain.chooser(); chooser != nullptr && chooser->operation->chooses == key::thresh)
        options.set(key::thresh, workbench.shownValue(selectionParameter(key::thresh)));
    // A kernel of the user's own has no thresh for a method to choose.
    if (!chain.selector().operation->hasHostVersion())
        options = withoutKernel(options);
    const QStringList said = method.putInto(options, workbench.stepInput());
    options.take(settings);
    workbench.edit([&](Recipe& recipe) { recipe.setOptions(options); });
    if (!said.isEmpty())
        workbench.messages().confirm(said.join(' '));
}

Values sensibleSettings(const Workbench& workbench, const Method& method) {
    const auto suggest = presentationOf(*method.operation).suggest;
    Values settings = suggest != nullptr ? suggest(workbench.stepInput()) : Values();
    for (const Values options = workbench.recipe().options(); const auto& [name, value] : options.entries())
        settings.unset(name);
    return settings;
}

void tryMethod(Workbench& workbench, const Method& method, QSize thumbnailSize, const std::stop_token& stop,
               const std::function<void(const Trial&)>& onTrial) {
    Values options = withoutKernel(workbench.recipe().options());
    method.putInto(options, workbench.stepInput());
    options.take(sensibleSettings(workbench, method));
    Request request{.source = workbench.document().source,
                    .chain = selecting(options, workbench.chain()),
                    .device = workbench.request().device,
                    .stop = stop,
                    .choosesOnHost = true};
    if (workbench.recipe().reference.truth)
        request.reference = workbench.recipe().reference;
    else
        request.chain.remove(Stage::Measure);
    const auto deliver = [onTrial, stop](const Trial& trial) {
        if (!stop.stop_requested())
            onTrial(trial);
    };
    const View view{.geometry = thumbnailGeometry(workbench.viewer().viewport(), thumbnailSize)};
    workbench.worker().post(
        {[request, deliver, view](Engine& engine) -> TaskThread::Continuation {
             if (request.stop.stop_requested())
                 return nullptr;
             Evaluation tried = engine.evaluator.evaluate(request, Purpose::Background);
             return [deliver,
                     trial = Trial{tried.report().selection().find(key::thresh), tried.frame(view),
                                   request.reference.truth && tried.report().steps.back().gave.kind == DataKind::Mask
                                       ? std::optional(tried.score())
                                       : std::nullopt}] { deliver(trial); };
         },
         [deliver](const Failure&) { deliver({}); }});
}

} // namespace umatscope
