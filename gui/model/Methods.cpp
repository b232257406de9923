#include "gui/model/Methods.h"

#include "engine/chain/OperationTable.h"
#include "gui/support/Format.h"

#include <QPointer>

#include <cmath>

namespace umatscope {
namespace {

bool offersMethods(const Operation& operation) {
    return (operation.stage == Stage::Choose || operation.stage == Stage::Select) && operation.inHelper == nullptr;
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

} // namespace

bool Method::isIn(const Chain& chain) const {
    const Operation& selector = chain.builtIn().selector();
    const Operation* active = selector.trigger.empty() && chain.chooser() != nullptr ? chain.chooser() : &selector;
    return active == operation && (choice.name.empty() || chain.selection[operation->trigger] == Value(choice.name));
}

QStringList Method::putInto(Chain& chain, const Subject& subject) const {
    if (isIn(chain))
        return {};
    Values& values = chain.selection;
    const Values before = values;
    for (const Operation& other : operations()) {
        // A method goes on choosing thresh for a selection that builds on it.
        if (offersMethods(other) && (operation->trigger.empty() || operation->find(other.chooses) == nullptr))
            values.unset(other.trigger);
    }
    if (const Parameter* trigger = operation->find(operation->trigger))
        values.set(trigger->name, choice.name.empty() ? trigger->defaultFor(subject, values) : choice.name);

    QStringList said;
    for (const Parameter& parameter : chain.selector().parameters) {
        if (!isTrigger(parameter.name) &&
            parameter.defaultFor(subject, before) != parameter.defaultFor(subject, values) &&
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
    Chain chain = workbench.chain();
    if (const Operation* chooser = chain.chooser(); chooser != nullptr && chooser->chooses == "thresh")
        chain.selection.set("thresh", workbench.shownValue(selectionParameter("thresh")));
    // A kernel of the user's own has no thresh for a method to choose.
    if (!chain.selector().hasHostVersion())
        chain = chain.builtIn();
    const QStringList said = method.putInto(chain, workbench.subject());
    chain.selection.take(settings);
    workbench.edit([&](Recipe& recipe) { recipe.chain = chain; });
    if (!said.isEmpty())
        workbench.messages().confirm(said.join(' '));
}

Values sensibleSettings(const Workbench& workbench, const Method& method) {
    if (method.operation->find("window") == nullptr)
        return {};
    const auto [shape, range, device, capture] = workbench.subject();
    const double levels = (range.highest / 2 - range.lowest / 2) / 20;
    Values settings{{"window", std::clamp(std::min(shape.width, shape.height) / 24, 7, 50) * 2 + 1.0},
                    {"offset", isFloat(shape.depth) ? levels : std::floor(levels)}};
    for (const auto& [name, value] : workbench.chain().selection.entries())
        settings.unset(name);
    return settings;
}

void tryMethod(Workbench& workbench, const Method& method, QSize thumbnailSize, const std::stop_token& stop,
               const std::function<void(const Trial&)>& onTrial) {
    Request request{.source = workbench.document().source,
                    .chain = workbench.chain().builtIn(),
                    .device = workbench.request().device,
                    .stop = stop};
    method.putInto(request.chain, workbench.subject());
    request.chain.selection.take(sensibleSettings(workbench, method));
    request.chain.measures = false;
    const auto deliver = [onTrial, stop](const Trial& trial) {
        if (!stop.stop_requested())
            onTrial(trial);
    };
    const View view{.geometry = thumbnailGeometry(workbench.viewer().viewport(), thumbnailSize)};
    workbench.worker().post({[request, deliver, view](Engine& engine) -> TaskThread::Continuation {
                                 if (request.stop.stop_requested())
                                     return nullptr;
                                 Evaluation tried = engine.evaluator.evaluate(request, Purpose::Background);
                                 return [deliver, trial = Trial{tried.report().selection().find<double>("thresh"),
                                                                tried.frame(view)}] { deliver(trial); };
                             },
                             [deliver](const Failure&) { deliver({}); }});
}

} // namespace umatscope
