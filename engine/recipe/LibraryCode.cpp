#include "engine/recipe/LibraryCode.h"

#include "engine/base/Text.h"
#include "engine/recipe/CommandText.h"
#include "engine/recipe/RecipeFile.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// With only printable ASCII between its quotes. Python's is a `str` that the file system's encoding turns back into
/// these bytes.
std::string literalOf(std::string_view bytes, Language language) {
    std::string text;
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        // Two question marks can start a trigraph.
        if (c == '"' || c == '\\' || (c == '?' && language == Language::Cpp))
            text += {'\\', c};
        else
            text += c == '\n' ? "\\n" : byte < ' ' || byte > '~' ? fmt::format("\\{:03o}", byte) : std::string(1, c);
    }
    const bool isAscii = std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 128; });
    return language == Language::Cpp || isAscii ? '"' + text + '"' : "os.fsdecode(b\"" + text + "\")";
}

/// The statement that makes the chain, without the indent of C++. No option can hold a kernel's text, so a chain with
/// one goes in as a recipe.
std::string chainStatement(Recipe recipe, const Document& document, Language language) {
    const bool isPython = language == Language::Python;
    std::string start = isPython ? "chain = umatscope.Chain.from_" : "umatscope::Chain chain = umatscope::Chain::from";
    if (recipe.chain.takesSource())
        return start + (isPython ? "json(" : "Json(") + literalOf(recipeText(recipe), language) + ')';
    if (!recipe.within.file().empty())
        recipe.within = Area(wholePath(recipe.within.file()));
    std::vector<std::string> words = chainWordsOf(recipe.chain, document.source.stepInput());
    std::ranges::move(readingWords(document, recipe.within), std::back_inserter(words));
    for (std::string& word : words)
        word = quotedWord(word);
    return start + (isPython ? "options(" : "Options(") + literalOf(join(words, " "), language) + ')';
}

/// Whether the chain needs more of the file than OpenCV reads.
bool needsOurReader(const Recipe& recipe, const Document& document) {
    const Decoded& decoded = document.decoded;
    if (document.isFootage())
        return !decoded.unlikeOpenCv.empty() && !decoded.isLive;
    // The library reads no BMP.
    if (lowered(document.path.extension().string()) == ".bmp")
        return false;
    return !decoded.unlikeOpenCv.empty() || decoded.pages > 1 || decoded.channel > 0 ||
           document.channel == Channel::Alpha || !decoded.missing.empty() || decoded.metadata.noData ||
           decoded.metadata.pixelSize || !recipe.reading().measured.empty();
}

void addRun(Listing& code, const Recipe& recipe, const Document& document) {
    if (!needsOurReader(recipe, document)) {
        document.isFootage() ? code.startFrameLoop()
                             : code.addImageReading("cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR");
        code.add("result = chain(image)", "const umatscope::Result result = chain(image);");
    } else if (document.isFootage()) {
        code.startResultLoop();
    } else {
        code.note(
            "The library reads the file with its pages, channels, no-data and pixel size. chain(image) takes pixels.");
        code.add("result = chain.run_file(sys.argv[1], page=$1)",
                 "const umatscope::Result result = chain.runFile(argv[1], $1);", {std::to_string(document.page)});
    }
}

void addSaving(Listing& code, const Document& document) {
    const Shape& shape = document.shape();
    code.add("picture = result.image", "cv::Mat picture = result.image();");
    if (!document.isFootage()) {
        if (shape.depth != Depth::U8 && shape.depth != Depth::U16)
            code.add("if not sys.argv[2].lower().endswith((\".tif\", \".tiff\")):\n    sys.exit(\"$1\")",
                     "if (!std::regex_search(argv[2], std::regex(\"[.]tiff?$\", std::regex::icase)))\n    return "
                     "fail(\"$1\");",
                     {fmt::format("only a TIFF can hold a result of {}", name(shape.depth))});
        code.addImageWriting("picture", isFloat(shape.depth) && shape.channels > 1);
        return;
    }
    if (shape.depth != Depth::U8)
        code.add("# A video of OpenCV's holds 8 bits.\npicture = cv2.convertScaleAbs(picture, alpha=1 / 257)",
                 "// A video of OpenCV's holds 8 bits.\ncv::convertScaleAbs(picture, picture, 1.0 / 257);");
    if (shape.width % 2 != 0 || shape.height % 2 != 0) {
        code.note("OpenCV would drop an odd last row or column of a video, so a black one is added.");
        code.call("picture", "copyMakeBorder", "picture, @, 0, $1, 0, $2, cv2.BORDER_CONSTANT",
                  {std::to_string(shape.height % 2), std::to_string(shape.width % 2)});
    }
    code.addFrameWriting("picture", "picture.ndim == 3", "picture.channels() == 3");
}

} // namespace

std::string libraryCode(const Recipe& recipe, const Document& document, Language language) {
    Listing code(language, Listing::Library::UMatScope);
    code.note("The chain as it was tuned");
    code.addAsItIs(chainStatement(recipe, document, language) + (language == Language::Cpp ? ";" : ""));
    addRun(code, recipe, document);
    if (recipe.chain.measures())
        code.add("print(result.count, \"objects\")", "std::cout << result.count() << \" objects\\n\";");
    addSaving(code, document);
    return code.text();
}

} // namespace umatscope
