#include "gui/cli/OutputPlan.h"

#include "engine/files/ImageWriter.h"
#include "gui/cli/Options.h"
#include "gui/core/Format.h"

namespace umatscope {

OutputPlan::OutputPlan(const Options& options) : m_options(options), m_plan(options.recipe.filePlan()) {
    const Path& output = options.output;
    std::error_code status;
    const bool exists = is_directory(output, status);
    m_isFolder =
        !output.empty() && (options.images.size() > 1 || !options.folders.empty() || exists || !output.has_filename());
    if (!m_isFolder && !output.empty() && !options.format.empty())
        throw UsageError("--format is for results in a folder. A single file's name gives its format");
    if (m_isFolder && !exists && isSavedFormat(extensionOf(output)))
        throw UsageError(QString("with several images -o must be a folder, not \"%1\"").arg(pathText(output)));

    for (const Path& input : options.images)
        m_plan.reads(input, "the input");
    // A recipe may be saved over itself.
    if (!isSameFile(options.recipeFile, options.savedRecipe))
        m_plan.reads(options.recipeFile, "the recipe");
    if (m_isFolder)
        m_plan.reads(output.has_filename() ? output : output.parent_path(), "the folder for results");
    else
        m_plan.writesImage(output);
    for (const auto& [path, role] : {std::pair{options.objects, "the table of objects"},
                                     {options.values, "the table of values"},
                                     {options.savedRecipe, "the recipe"}}) {
        m_plan.writesData(path, role);
        replaces(path);
    }
    if (m_isFolder && !create_directories(output, status) && status)
        throw Error("cannot create the folder " + output.string() + ": " + status.message());
}

bool OutputPlan::replaces(const Path& path) const {
    if (std::error_code ignored; path.empty() || !exists(path, ignored))
        return false;
    if (m_options.keepsExisting)
        throw Error("will not replace " + path.string() + ", since existing files are to be kept");
    return true;
}

Path OutputPlan::claim(const Path& input, const SavedPage& page, bool isStack) {
    if (!m_isFolder)
        return m_options.output;
    // Fewer bits must not cost a result the metadata that its source's depth would have kept.
    const bool needsTiff =
        isStack || (m_options.bits != SavedBits::AsResult && (page.metadata.pixelSize || !page.metadata.place.empty()));
    const std::string stem = input.stem();
    const std::string extension = '.' + (!m_options.format.empty() ? m_options.format
                                         : needsTiff               ? "tif"
                                                                   : extensionFor(page.image.depth()));
    for (int& number = m_numbers[stem + extension];;) {
        Path path = m_options.output / (stem + (++number == 1 ? "" : '-' + std::to_string(number))).append(extension);
        if (m_plan.isFree(path)) {
            m_plan.writesImage(path);
            return path;
        }
    }
}

} // namespace umatscope
