#include "engine/batch/OutputPlan.h"

#include "engine/files/ImageWriter.h"

namespace umatscope {

OutputPlan::OutputPlan(const BatchOrder& order) : m_order(order), m_plan(order.recipe.filePlan()) {
    const Path& output = order.output;
    std::error_code status;
    const bool exists = is_directory(output, status);
    m_isFolder =
        !output.empty() && (order.images.size() > 1 || !order.folders.empty() || exists || !output.has_filename());
    if (!m_isFolder && !output.empty() && !order.format.empty())
        throw Error::ofUsage("--format is for results in a folder. A single file's name gives its format");
    if (m_isFolder && !exists && (isSavedFormat(extensionOf(output)) || isSavedVideoFormat(extensionOf(output))))
        throw Error::ofUsage("with several images -o must be a folder, not \"" + output.string() + '"');

    for (const Path& input : order.images)
        m_plan.readsImage(input, "the input");
    // A recipe may be saved over itself.
    if (!isSameFile(order.recipeFile, order.savedRecipe))
        m_plan.reads(order.recipeFile, "the recipe");
    if (m_isFolder)
        m_plan.reads(output.has_filename() ? output : output.parent_path(), "the folder for results");
    else
        m_plan.writesImage(output);
    for (const auto& [path, role] : {std::pair{order.objects, "the table of objects"},
                                     {order.values, "the table of values"},
                                     {order.savedRecipe, "the recipe"}}) {
        m_plan.writesData(path, role);
        replaces(path);
    }
    if (m_isFolder && !create_directories(output, status) && status)
        throw Error("cannot create the folder " + output.string() + ": " + status.message());
}

bool OutputPlan::replaces(const Path& path) const {
    if (std::error_code ignored; path.empty() || !exists(path, ignored))
        return false;
    if (m_order.keepsExisting)
        throw Error("will not replace " + path.string() + ", since existing files are to be kept");
    return true;
}

Path OutputPlan::claim(const Path& input, const SavedPage& page, bool isStack, bool isFootage) {
    if (!m_isFolder)
        return m_order.output;
    // Fewer bits must not cost a result the metadata that its source's depth would have kept.
    const bool needsTiff =
        isStack || (m_order.bits != SavedBits::AsResult && (page.metadata.pixelSize || !page.metadata.place.empty()));
    const std::string stem = input.stem().string();
    const std::string extension = '.' + (!m_order.format.empty() ? m_order.format
                                         : isFootage             ? "mkv"
                                         : needsTiff             ? "tif"
                                                                 : extensionFor(page.image.depth()));
    for (int& number = m_numbers[stem + extension];;) {
        Path path = m_order.output / (stem + (++number == 1 ? "" : '-' + std::to_string(number))).append(extension);
        if (m_plan.isFree(path)) {
            m_plan.writesImage(path);
            return path;
        }
    }
}

} // namespace umatscope
