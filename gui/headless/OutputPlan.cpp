#include "gui/headless/OutputPlan.h"

#include "engine/files/ImageWriter.h"
#include "gui/headless/Options.h"
#include "gui/support/Format.h"

namespace umatscope {
namespace {

/// The file that a write to `path` replaces or creates, also through a link whose target is still missing.
Path resolved(const Path& path) {
    std::error_code status;
    const Path target = absolute(linkTarget(path), status);
    const Path real = weakly_canonical(target, status);
    return status ? target : real;
}

} // namespace

void requireSeparateFiles(const Options& options) {
    std::vector<Path> used{options.recipe.reference.path};
    for (const Step& step : options.recipe.chain.steps())
        used.emplace_back(valueText(step.values["kernel"]));
    const auto claim = [&](const Path& written) {
        for (const Path& other : used) {
            if (!written.empty() && !other.empty() &&
                (isSameFile(written, other) || resolved(written) == resolved(other)))
                throw Error("will not overwrite " + other.string() +
                            ", which the command also uses. Choose another name.");
        }
        used.push_back(written);
    };
    // A recipe may be saved over itself, and OutputPlan keeps results off the images.
    const Path& recipe = options.recipeFile;
    used.push_back(isSameFile(recipe, options.savedRecipe) ? Path() : recipe);
    claim(options.output);
    used.insert(used.end(), options.images.begin(), options.images.end());
    claim(options.objects);
    claim(options.savedRecipe);
    for (const Path& written : {options.objects, options.savedRecipe}) {
        if (std::error_code ignored; options.keepsExisting && exists(written, ignored))
            throw Error("will not replace " + written.string() + ", since existing files are to be kept");
    }
}

OutputPlan::OutputPlan(const Options& options) : m_options(options), m_output(options.output) {
    const std::vector<Path>& inputs = options.images;
    if (m_output.empty())
        return;
    std::error_code status;
    const bool exists = is_directory(m_output, status);
    m_isFolder = inputs.size() > 1 || options.hasFolder || exists || !m_output.has_filename();
    if (!m_isFolder && isSameFile(inputs.front(), m_output))
        throw Error("will not overwrite the input " + m_output.string() + ". Choose another output.");
    if (!m_isFolder && !options.format.empty())
        throw UsageError("--format is for results in a folder. A single file's name gives its format");
    if (!m_isFolder)
        return;
    if (!exists && isSavedFormat(extensionOf(m_output)))
        throw UsageError(QString("with several images -o must be a folder, not \"%1\"").arg(pathText(m_output)));
    create_directories(m_output, status);
    if (status)
        throw Error("cannot create the folder " + m_output.string() + ": " + status.message());
    for (const Path& input : inputs)
        m_taken.insert(resolved(input));
}

std::optional<std::string> OutputPlan::replacing(const Path& path) const {
    if (std::error_code ignored; path.empty() || !exists(path, ignored))
        return std::nullopt;
    if (m_options.keepsExisting)
        throw Error("will not replace " + path.string() + ", since existing files are to be kept");
    return "The result replaces " + path.string() + '.';
}

Path OutputPlan::claim(const Path& input, const SavedPage& page, bool isStack) {
    if (!m_isFolder)
        return m_output;
    // Fewer bits must not cost a result the metadata that its source's depth would have kept.
    const bool needsTiff =
        isStack || (m_options.bits != SavedBits::AsResult && (page.metadata.pixelSize || !page.metadata.place.empty()));
    const std::string stem = input.stem();
    const std::string extension = '.' + (!m_options.format.empty() ? m_options.format
                                         : needsTiff               ? "tif"
                                                                   : extensionFor(page.image.depth()));
    for (int& number = m_numbers[stem + extension];;) {
        Path path = m_output / (stem + (++number == 1 ? "" : '-' + std::to_string(number))).append(extension);
        if (m_taken.insert(resolved(path)).second)
            return path;
    }
}

} // namespace umatscope
