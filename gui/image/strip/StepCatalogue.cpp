#include "gui/image/strip/StepCatalogue.h"

#include "engine/ops/Presentation.h"
#include "engine/ops/automatic/AutoThresh.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"
#include "gui/image/controls/Methods.h"

#include <QRegularExpression>

namespace umatscope {
namespace {

QString synonymsOf(const Operation& operation) {
    return qs(presentationOf(operation).synonyms);
}

QString placeOf(Stage stage) {
    return stage == Stage::Prepare   ? "before the threshold"
           : stage == Stage::Clean   ? "after the threshold"
           : stage == Stage::Measure ? "at the end"
                                     : "as the threshold";
}

/// Why a step of the chain cannot take what the one before it gives, or nothing.
QString obstacleIn(const Chain& chain, StepInput stepInput, bool isResultAMask) {
    for (const Step& step : chain.steps()) {
        const Operation& operation = *step.operation;
        if (stepInput.kind == DataKind::Unknown && operation.takes.front().kind == DataKind::Mask)
            stepInput.kind = isResultAMask ? DataKind::Mask : DataKind::Image;
        if (const std::string why = whyUnfit(operation.takes.front(), stepInput); !why.empty())
            return sentence(qs(operation.title + ' ' + why));
        Values values = step.withDefaults(stepInput);
        try {
            if (operation.settle != nullptr)
                operation.settle(values, stepInput.shape);
        } catch (const Error& error) {
            return sentence(error.what());
        }
        static_cast<Content&>(stepInput) = Step{&operation, values}.gives(stepInput);
    }
    return {};
}

QString obstacleForKernels(const Workbench& workbench) {
    const Report& report = workbench.report();
    return !report.steps.empty() && report.device.kind == DeviceKind::Host
               ? "A kernel needs an OpenCL device, and the host version is running."
               : "";
}

void addMethods(std::vector<Offer>& offers, Workbench& workbench, bool isResultAMask) {
    for (const Method& method : allMethods()) {
        StepInput stepInput = workbench.document().source.stepInput();
        if (method.operation->needsColour())
            stepInput.shape.channels = colourChannels(workbench.document().decoded.image.shape());
        Recipe tried = workbench.recipe();
        Values options = tried.options();
        method.putInto(options, workbench.stepInput());
        tried.setOptions(options);
        offers.push_back({qs(method.choice.title), qs(method.choice.help), synonymsOf(*method.operation),
                          placeOf(Stage::Select), obstacleIn(tried.chain, stepInput, isResultAMask),
                          [&workbench, method] {
                              applyMethod(workbench, method, sensibleSettings(workbench, method));
                              workbench.select(workbench.chain().firstOf(Stage::Select));
                          }});
        if (const AutoMethod* automatic = findAutoMethod(method.choice.name);
            automatic != nullptr && method.operation->stage == Stage::Choose && workbench.report().histogram)
            offers.back().findObstacle = [automatic, counted = workbench.report().histogram] {
                return hasAnswer(*automatic, counted->histogram) ? QString()
                                                                 : "This method has no answer for this histogram.";
            };
    }
}

void addExamples(std::vector<Offer>& offers, const Workbench& workbench, StepActions& actions) {
    const auto example = [&actions](const char* file, Stage stage) {
        return [&actions, file, stage] { emit actions.exampleWanted(file, stage); };
    };

    offers.push_back({"Sobel edges", "Gives the strength of the edges. It is an example kernel, which you can edit.",
                      "edge edges gradient outline find", placeOf(Stage::Prepare), obstacleForKernels(workbench),
                      example(":/kernels/sobel.cl", Stage::Prepare)});
}

QStringList wordsIn(const QString& text) {
    static const QRegularExpression separators(R"([^\w]+)", QRegularExpression::UseUnicodePropertiesOption);
    return text.toLower().split(separators, Qt::SkipEmptyParts);
}

/// A word answers to its beginning, and to its longer forms, as "count" does to "counting".
bool answersTo(const QString& text, const QString& typed) {
    return std::ranges::any_of(wordsIn(text), [&](const QString& word) {
        return word.startsWith(typed) || (word.size() >= 4 && typed.startsWith(word));
    });
}

/// 0 for an offer that answers to none of the words. A title counts most, and then a synonym.
int relevanceOf(const Offer& offer, const QString& typed) {
    static const QStringList fillers{"a", "an", "and", "the", "of", "to", "by", "my", "in"};
    int relevance = offer.title.startsWith(typed, Qt::CaseInsensitive) ? 8 : 0;
    const QStringList words = wordsIn(typed);
    for (const QString& word : words) {
        if (words.size() == 1 || !fillers.contains(word))
            relevance += answersTo(offer.title, word)      ? 6
                         : answersTo(offer.synonyms, word) ? 5
                         : answersTo(offer.help, word)     ? 1
                                                           : 0;
    }
    return relevance;
}

} // namespace

std::vector<Offer> offersAfter(std::optional<std::size_t> card, Workbench& workbench, StepActions& actions,
                               bool isResultAMask) {
    const bool isBeforeSelection = !card || workbench.chain().row.at(*card).operation->stage == Stage::Prepare;
    std::vector<Offer> offers;
    for (const Operation& operation : operations()) {
        if (!operation.isListed() && operation.stage != Stage::Measure)
            continue;
        const bool isCounting = operation.stage == Stage::Measure && workbench.chain().measures();
        const bool goesHere = isBeforeSelection == (operation.stage == Stage::Prepare) && !isCounting;
        offers.push_back({qs(operation.title), qs(operation.help), synonymsOf(operation),
                          goesHere ? "" : placeOf(operation.stage),
                          operation.takesSource() ? obstacleForKernels(workbench)
                          : Step{&operation}.looksBack() && !workbench.document().decoded.hasMorePages()
                              ? qs(operation.title) + " needs a video, a camera or a stack."
                              : obstacleIn(actions.chainWith(operation, card), workbench.document().source.stepInput(),
                                           isResultAMask),
                          [&actions, &operation, card] { actions.add(operation, card); }});
    }
    addMethods(offers, workbench, isResultAMask);
    addExamples(offers, workbench, actions);
    return offers;
}

std::vector<Offer> offersMatching(const std::vector<Offer>& offers, const QString& words) {
    const QString typed = words.simplified();
    std::multimap<std::tuple<bool, int, bool>, Offer, std::greater<>> ranked;
    for (const Offer& offer : offers) {
        if (const int relevance = typed.isEmpty() ? static_cast<int>(offer.place.isEmpty()) : relevanceOf(offer, typed);
            relevance > 0)
            ranked.emplace(std::tuple(!typed.isEmpty() || offer.obstacle.isEmpty(), relevance, offer.place.isEmpty()),
                           offer);
    }
    std::vector<Offer> matching;
    for (const auto& [rank, offer] : ranked)
        matching.push_back(offer);
    return matching;
}

} // namespace umatscope
