#include "gui/model/Methods.h"

#include "engine/chain/OperationTable.h"
#include "gui/support/Format.h"

#include <QPointer>

namespace umatscope {
namespace {

bool offersMethods(const Operation& operation) {
    return !operation.isListed() && operation.inHelper == nullptr;
}

} // namespace

bool Method::isIn(const Chain& chain) const {
    const Operation* active = chain.chooser() != nullptr ? chain.chooser() : &chain.builtIn().selector();
    return active == operation && (choice.name.empty() || chain.selection[operation->trigger] == Value(choice.name));
}

void Method::putInto(Chain& chain) const {
    for (const Operation& other : operations()) {
        if (offersMethods(other))
            chain.selection.unset(other.trigger);
    }
    if (!choice.name.empty())
        chain.selection.set(operation->trigger, choice.name);
}

std::vector<Method> allMethods() {
    std::vector<Method> methods;
    for (const Operation& operation : operations()) {
        if (!offersMethods(operation))
            continue;
        const Parameter* trigger = operation.find(operation.trigger);
        for (Choice choice : trigger != nullptr ? std::get<Choices>(trigger->domain).all
                                                : std::vector{Choice{.title = operation.title}}) {
            if (choice.help.empty())
                choice.help = operation.help;
            methods.push_back({&operation, choice});
        }
    }
    return methods;
}

void applyMethod(Workbench& workbench, const Method& method) {
    Chain chain = workbench.chain();
    if (const Operation* chooser = chain.chooser())
        chain.selection.set(chooser->chooses, workbench.shownValue(selectionParameter(chooser->chooses)));
    // A kernel of the user's own has no thresh for a method to choose.
    if (!chain.selector().hasHostVersion())
        chain = chain.builtIn();
    method.putInto(chain);
    QStringList said;
    for (const Parameter& parameter : chain.selector().parameters) {
        const auto* choices = std::get_if<Choices>(&parameter.domain);
        if (choices == nullptr || !chain.selection.has(parameter.name) ||
            accepts(*choices, chain.selection[parameter.name]))
            continue;
        chain.selection.set(parameter.name, choices->all.front().name);
        said << qs(parameter.title + " is now " + choices->all.front().title + ", since this method takes only " +
                   expectation(*choices) + '.');
    }
    workbench.edit([&](Recipe& recipe) { recipe.chain = chain; });
    if (!said.isEmpty())
        workbench.messages().confirm(said.join(' '));
}

void tryMethod(Workbench& workbench, const Method& method, QSize thumbnailSize, QObject* receiver,
               const std::function<void(const Trial&)>& onTrial) {
    Request request = workbench.request();
    request.chain = request.chain.builtIn();
    method.putInto(request.chain);
    Viewport viewport;
    viewport.setImageSize(workbench.viewer().viewport().imageSize());
    viewport.setFrameSize(thumbnailSize);

    const auto deliver = [onTrial, alive = QPointer(receiver)](const Trial& trial) {
        if (alive)
            onTrial(trial);
    };
    workbench.worker().post({[request, deliver, view = View{.geometry = viewport.geometry()}](Engine& engine) {
                                 Evaluation tried = engine.evaluator.evaluate(request, Purpose::Background);
                                 return [deliver, trial = Trial{tried.report().selection().find<double>("thresh"),
                                                                tried.frame(view)}] { deliver(trial); };
                             },
                             [deliver](const Failure&) { deliver({}); }});
}

} // namespace umatscope
