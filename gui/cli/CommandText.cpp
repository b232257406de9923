#include "gui/cli/CommandText.h"

#include "engine/base/Text.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"

#include <QRegularExpression>

namespace umatscope {
namespace {

QString quoted(const std::string& bytes) {
    static const QRegularExpression harmless(R"(\A[A-Za-z0-9_./,+:-]+\z)");
    QString word = qs(bytes);
    if (word.toStdString() == bytes)
        return harmless.match(word).hasMatch() ? word : "'" + word.replace('\'', R"('\'')") + "'";
    // The clipboard holds only text, so the shell has to make bytes that are none.
    QString escaped;
    for (const unsigned char byte : bytes)
        escaped += QChar(byte).isLetterOrNumber() && byte < 128 ? QString(QChar(byte))
                                                                : QString("\\%1").arg(byte, 3, 8, QChar('0'));
    return "\"$(printf '" + escaped + "')\"";
}

} // namespace

QStringList programOptions(const Recipe& recipe) {
    QStringList words;
    for (const Parameter& parameter : thresholdOperation().parameters) {
        if (parameter.shapesProgram() && recipe.options().has(parameter.name))
            words << qs("--" + parameter.option()) << qs(valueText(recipe.options()[parameter.name]));
    }
    if (!recipe.device.isEmpty())
        words << "--device" << recipe.device;
    return words;
}

std::vector<std::string> chainOptions(const Chain& chain, const Subject& subject) {
    const Values options = optionsOf(chain);
    std::vector<std::string> words;
    const auto addSteps = [&](const char* option, const std::vector<Step>& steps) {
        for (const Step& step : steps) {
            if (step.isOn)
                words.insert(words.end(), {option, Step{step.operation, step.withDefaults(subject)}.text()});
        }
    };
    addSteps("--before", chain.list(Stage::Prepare));
    for (const Parameter* shared : selectionParameters()) {
        const Parameter* parameter = chain.effective(shared->name);
        if (parameter == nullptr)
            continue;
        const Value& given = options[parameter->name];
        const std::string text =
            valueText(isSet(given) || parameter->isTunable || parameter->isShared || parameter->isImplied
                          ? given
                          : parameter->defaultFor(chain.after(Stage::Prepare, subject), options));
        if (!text.empty())
            words.insert(words.end(), {"--" + parameter->option(), text});
    }
    addSteps("--after", chain.list(Stage::Clean));
    return words;
}

std::vector<std::string> runOptions(const Recipe& recipe, const Document& document, const Path& recipeFile) {
    const bool asOpenCv = recipe.requestFor(document).launchesAsOpenCv();
    std::vector<std::string> words =
        recipeFile.empty() ? chainOptions(asOpenCv ? recipe.chain.untuned() : recipe.chain, document.source.subject())
                           : std::vector<std::string>{"--recipe", recipeFile};
    if (asOpenCv)
        words.emplace_back("--as-opencv");
    if (!recipe.reference.path.empty())
        words.insert(words.end(), {"--reference", recipe.reference.path});
    if (!recipe.device.isEmpty())
        words.insert(words.end(), {"--device", recipe.device.toStdString()});
    if (document.channel != Channel::Grey || !document.band.empty())
        words.insert(words.end(), {"--channel", document.channelName()});
    if (!document.noData.followsFile)
        words.insert(words.end(), {"--nodata", document.noData.text()});
    if (document.page > 1)
        words.insert(words.end(), {"--page", std::to_string(document.page)});
    return words;
}

QString shellLine(const std::vector<std::string>& words) {
    QStringList line;
    std::ranges::transform(words, std::back_inserter(line), quoted);
    return line.join(' ');
}

QString commandText(const Recipe& recipe, const Document& document) {
    std::vector<std::string> words{"umatscope", document.source.capture ? "replay" : "run", document.path};
    std::ranges::move(runOptions(recipe, document), std::back_inserter(words));
    if (recipe.chain.measures())
        words.insert(words.end(), {"--objects", document.objectsName()});
    if (!document.source.capture)
        words.insert(words.end(), {"-o", document.resultName()});
    return shellLine(words);
}

} // namespace umatscope
