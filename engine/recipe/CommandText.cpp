#include "engine/recipe/CommandText.h"

#include "engine/base/Text.h"
#include "engine/recipe/OperationTable.h"
#include "engine/userkernel/source/SourceText.h"
#include <fmt/format.h>

namespace umatscope {
namespace {

std::string posixWord(const std::string& word) {
    const auto isPlain = [](char c) {
        return isWordCharacter(c) || std::string_view("./,+:-").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return word;
    if (asUtf8(word) == word)
        return '\'' + replaced(word, "'", R"('\'')") + '\'';
    // The clipboard holds only text, so the shell has to make bytes that are none.
    std::string escaped;
    for (const char c : word)
        escaped += isWordCharacter(c) ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    return "\"$(printf '" + escaped + "')\"";
}

std::string powerShellWord(const std::string& word) {
    // A comma makes an array, and a word with one dash is split at a dot or a colon.
    const auto isPlain = [](char c) {
        return isWordCharacter(c) || std::string_view("./\\+:-").find(c) != std::string_view::npos;
    };
    const bool isSplit =
        word.starts_with('-') && !word.starts_with("--") && word.find_first_of(".:") != std::string::npos;
    if (!word.empty() && !isSplit && std::ranges::all_of(word, isPlain))
        return word;
    // The typographic quotes end a string too.
    std::string quoted = word;
    for (const char* quote : {"'", "‘", "’", "‚", "‛"})
        quoted = replaced(quoted, quote, std::string(quote).append(quote));
    return '\'' + quoted + '\'';
}

} // namespace

std::string shellWord(const std::string& word, Shell shell) {
    return shell == Shell::PowerShell ? powerShellWord(word) : posixWord(word);
}

std::vector<std::string> wordsIn(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    std::vector<std::string> words;
    for (std::size_t at = 0; (at = text.find_first_not_of(spaces, at)) != std::string_view::npos;) {
        std::string& word = words.emplace_back();
        while (at < text.size() && spaces.find(text[at]) == std::string_view::npos) {
            const bool isQuoted = text[at] == '\'' || text[at] == '"';
            const std::size_t last = isQuoted ? text.find(text[at], at + 1) : at;
            if (last == std::string_view::npos)
                throw Error::ofUsage("a quote among the options is not closed");
            word += isQuoted ? text.substr(at + 1, last - at - 1) : text.substr(at, 1);
            at = last + 1;
        }
    }
    return words;
}

std::string quotedWord(const std::string& word) {
    return word.find_first_of(" \t\r\n'\"") == std::string::npos ? word : '\'' + replaced(word, "'", R"('"'"')") + '\'';
}

std::vector<std::string> programOptions(const Recipe& recipe) {
    std::vector<std::string> words;
    for (const Parameter& parameter : thresholdOperation().parameters) {
        if (parameter.shapesProgram() && recipe.options().has(parameter.name))
            words.insert(words.end(), {"--" + parameter.option(), valueText(recipe.options()[parameter.name])});
    }
    if (!recipe.device.empty())
        words.insert(words.end(), {"--device", recipe.device});
    return words;
}

std::vector<std::string> chainWordsOf(const Chain& chain, const StepInput& stepInput) {
    const Values options = optionsOf(chain);
    std::vector<std::string> words;
    const auto addSteps = [&](const char* option, const std::vector<Step>& steps) {
        for (const Step& step : steps) {
            if (step.isOn)
                words.insert(words.end(), {option, Step{step.operation, step.withDefaults(stepInput)}.text()});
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
                          : parameter->defaultFor(chain.after(Stage::Prepare, stepInput), options));
        if (!text.empty())
            words.insert(words.end(), {"--" + parameter->option(), text});
    }
    addSteps("--after", chain.list(Stage::Clean));
    return words;
}

std::vector<std::string> readingWords(const Document& document, const Area& within) {
    std::vector<std::string> words;
    if (document.channel != Channel::Grey || !document.band.empty())
        words.insert(words.end(), {"--channel", document.channelName()});
    if (!document.noData.followsFile)
        words.insert(words.end(), {"--nodata", document.noData.text()});
    if (within)
        words.insert(words.end(), {"--within", within.text()});
    if (document.pixelSize)
        words.insert(words.end(), {"--pixel-size", pixelSizeText(*document.pixelSize)});
    return words;
}

std::vector<std::string> runOptions(const Recipe& recipe, const Document& document,
                                    const std::vector<std::string>& chainWords) {
    const bool asOpenCv = recipe.requestFor(document).launchesAsOpenCv();
    std::vector<std::string> words =
        chainWords.empty() ? chainWordsOf(asOpenCv ? recipe.chain.untuned() : recipe.chain, document.source.stepInput())
                           : chainWords;
    if (asOpenCv)
        words.emplace_back("--as-opencv");
    if (!recipe.reference.path.empty())
        words.insert(words.end(), {recipe.reference.truth ? "--truth" : "--reference", recipe.reference.path.string()});
    if (recipe.tolerance > 0)
        words.insert(words.end(), {"--tolerance", valueText(recipe.tolerance)});
    if (!recipe.device.empty())
        words.insert(words.end(), {"--device", recipe.device});
    std::ranges::move(readingWords(document, document.within), std::back_inserter(words));
    if (document.page > 1 && !document.decoded.isLive)
        words.insert(words.end(), {"--page", std::to_string(document.page)});
    return words;
}

std::string shellLine(const std::vector<std::string>& words) {
    std::vector<std::string> line;
    std::ranges::transform(words, std::back_inserter(line),
                           [](const std::string& word) { return shellWord(word, thisSystem.shell); });
    return join(line, " ");
}

std::string commandText(const Recipe& recipe, const Document& document) {
    std::vector<std::string> words{"umatscope", document.source.capture ? "replay" : "run", document.path.string()};
    std::ranges::move(runOptions(recipe, document), std::back_inserter(words));
    if (recipe.chain.measures())
        words.insert(words.end(), {"--objects", document.objectsName().string()});
    if (!document.source.capture)
        words.insert(words.end(), {"-o", document.resultName().string()});
    return shellLine(words);
}

} // namespace umatscope
