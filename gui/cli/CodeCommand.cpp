#include "engine/base/Text.h"
#include "engine/batch/OutputPlan.h"
#include "engine/capture/CaptureFile.h"
#include "engine/chain/Engine.h"
#include "engine/recipe/ChainCode.h"
#include "engine/recipe/LibraryCode.h"
#include "engine/recipe/RecipeFile.h"
#include "engine/userkernel/code/KernelCode.h"
#include "gui/cli/SharedOptions.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

std::optional<Language> languageNamed(const std::string& name) {
    return name == "python"                 ? std::optional(Language::Python)
           : name == "c++" || name == "cpp" ? std::optional(Language::Cpp)
                                            : std::nullopt;
}

class CodeCommand : public Command {
public:
    Options options() override {
        return Options{{{"language"},
                        "NAME",
                        "python or c++",
                        "The program's language: %values. Default: python.",
                        [this](const std::string& text) { return store(m_language, languageNamed(lowered(text))); }},
                       flagOption("library",
                                  "Use UMatScope's library, which runs every chain, and at this program's speed.",
                                  m_usesLibrary),
                       fileOption("save-recipe", "Write the chain as a recipe.", m_savedRecipe)} +
               m_shared.options();
    }

    void complete(const Given& given) override {
        m_input = given.operands.front();
        if (m_usesLibrary && (given.options.contains("measure") || given.options.contains("measure-in")))
            m_shared.recipe.chain.add({&objectsOperation()});
        m_shared.complete(given.options, looksLikeCapture(m_input));
    }

    ExitStatus run() override {
        const Recipe& recipe = m_shared.recipe;
        const BatchOrder files{
            .images = {m_input}, .recipe = recipe, .recipeFile = m_shared.recipeFile, .savedRecipe = m_savedRecipe};
        const OutputPlan checked(files);
        const Document document = m_shared.open(m_input);
        Engine engine(m_shared.storage());
        // The run tries the chain, and finds the numbers that stand in for the methods that OpenCV lacks.
        const Report report = engine.evaluator.evaluate(recipe.requestFor(document)).report();
        printLine(qs(codeOf(report, document)).chopped(1));
        if (!m_savedRecipe.empty())
            writeRecipe(recipe, m_savedRecipe);
        engine.finishStoring();
        return ExitStatus::Success;
    }

private:
    std::string codeOf(const Report& report, const Document& document) const {
        const Capture* capture = document.source.capture.get();
        if (capture != nullptr && (m_usesLibrary || m_language != Language::Cpp))
            throw Error::ofUsage("the code for a capture is C++ for plain OpenCV, which --language c++ gives");
        if (m_usesLibrary)
            return libraryCode(m_shared.recipe, document, m_language);
        if (m_language != Language::Cpp || report.userKernel() == nullptr)
            return chainCode(report, document, m_language);
        requireKnownValues(report);
        if (capture != nullptr)
            return replayCode(*report.userKernel(), *capture);
        std::map<std::string, int> uses;
        std::string code;
        for (const StepReport& done : report.steps) {
            if (!done.details)
                continue;
            // Two steps can have kernels of one name.
            const std::string name = functionNameOf(done);
            const int use = ++uses[name];
            const std::string head = fmt::format("\ncv::UMat {}", name);
            code += fmt::format(
                "{}{}", code.empty() ? "" : "\n",
                replaced(kernelCode(done), head + '(', fmt::format("{}{}(", head, use > 1 ? std::to_string(use) : "")));
        }
        if (m_shared.recipe.chain.kernelEntries().size() < report.steps.size())
            printNotice(
                "The code runs only your kernels, each as one function. With --library it runs the whole chain.");
        return code;
    }

    SharedOptions m_shared;
    Path m_input;
    Path m_savedRecipe;
    bool m_usesLibrary = false;
    Language m_language = Language::Python;
};

} // namespace

std::unique_ptr<Command> makeCodeCommand() {
    return std::make_unique<CodeCommand>();
}

} // namespace umatscope
