#include "engine/api/ChainOrder.h"

#include "engine/base/KernelText.h"
#include "engine/base/Text.h"
#include "engine/recipe/CommandText.h"
#include "engine/recipe/RecipeFile.h"
#include "engine/recipe/options/RecipeOptions.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

std::string readPlainKernel(const Path& path) {
    return plainKernelText(asUtf8(readFile(path, mostKernelBytes)), path);
}

/// The values of each option, by its name.
std::map<std::string, std::vector<std::string>> valuesIn(const std::vector<std::string>& words, const Options& known) {
    std::map<std::string, std::vector<std::string>> values;
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::string option = word->substr(0, word->find('='));
        if (!option.starts_with("--") || std::ranges::count(known, option.substr(2), &Option::name) == 0)
            throw Error(fmt::format("\"{}\" is no option of a chain. A chain takes those of \"umatscope run\" that "
                                    "decide the result, and none for the files that are read or saved",
                                    asUtf8(option)));
        if (option == *word && word + 1 == words.end())
            throw Error(option + " needs a value");
        values[option.substr(2)].push_back(option == *word ? *++word : word->substr(option.size() + 1));
    }
    return values;
}

} // namespace

ImageSource openPlainFile(const Path& path) {
    return ImageSource(path);
}

ChainOrder::ChainOrder(const UMatScopeChainOrder& given) {
    if (const std::string order = given.colours != nullptr ? lowered(given.colours) : "bgr"; order == "rgb")
        colours = ColourOrder::Rgb;
    else if (order != "bgr")
        throw Error(fmt::format("the colours are \"bgr\" or \"rgb\", and not \"{}\"", asUtf8(given.colours)));

    RecipeOptions parsed({openPlainFile, readPlainKernel});
    Options known = parsed.options();
    std::erase_if(known, [](const Option& option) {
        return std::set<std::string>{"page", "truth", "reference", "tolerance"}.contains(option.name());
    });
    auto values = valuesIn(wordsIn(given.options != nullptr ? given.options : ""), known);
    if (given.device != nullptr && *given.device != 0)
        values["device"].emplace_back(given.device);
    if (given.recipeFile != nullptr)
        values["recipe"].emplace_back(given.recipeFile);
    if (given.recipeText != nullptr)
        parsed.stored = recipeIn(given.recipeText);

    std::set<std::string> names;
    for (const Option& option : known) {
        if (values.contains(option.name()))
            option.take(values[*names.insert(option.name()).first]);
    }
    parsed.recipe.chain.add({&objectsOperation()});
    parsed.complete(names, false);
    recipe = parsed.recipe;
    cacheFolder = parsed.cacheFolder.empty() ? Path() : wholePath(parsed.cacheFolder);
    // The names of files are settled now, since the working folder can change.
    m_recipeText = recipeText(recipe);
    m_options = cacheFolder.empty() ? "" : "--cache-dir " + quotedWord(cacheFolder.string());
}

UMatScopeChainOrder ChainOrder::selfContained() const {
    return {nullptr, m_recipeText.c_str(), m_options.c_str(), recipe.device.c_str(),
            colours == ColourOrder::Rgb ? "rgb" : "bgr"};
}

} // namespace umatscope
