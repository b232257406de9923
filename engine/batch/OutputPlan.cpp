#include "engine/batch/OutputPlan.h"

#include "engine/files/ImageWriter.h"

namespace umatscope {

OutputPlan::OutputPlan(const BatchOrder& order) : m_order(order), m_plan(order.recipe.filePlan()) {
    for (const Path& input : order.images)
        m_plan.readsImage(input, "the input");
    // A recipe may be saved over itself.
    if (!isSameFile(order.recipeFile, order.savedRecipe))
        m_plan.reads(order.recipeFile, "the recipe");
    for (const Product product : order.products())
        plan(product);
    for (const auto& [path, role, kind] : {std::tuple{order.objects, "the table of objects", DataFile::Table},
                                           {order.values, "the table of values", DataFile::Table},
                                           {order.savedRecipe, "the recipe", DataFile::Recipe}}) {
        m_plan.writesData(path, role, kind);
        replaces(path);
    }
    for (const Product product : m_inFolders) {
        if (std::error_code status; !create_directories(order.pathOf(product), status) && status)
            throw Error("cannot create the folder " + order.pathOf(product).string() + ": " + status.message());
    }
    // The recipe is saved last, so its folder is tried before any result is replaced.
    if (!order.savedRecipe.empty())
        const PendingFiles tried({order.savedRecipe});
}

void OutputPlan::plan(Product product) {
    const Path& path = m_order.pathOf(product);
    const std::string option = product == Product::Result   ? "-o"
                               : product == Product::Labels ? "--labels"
                                                            : "--overlay";
    std::error_code ignored;
    const bool exists = is_directory(path, ignored);
    if (m_order.images.size() > 1 || !m_order.folders.empty() || exists || !path.has_filename()) {
        if (!exists && (isSavedFormat(extensionOf(path)) || isSavedVideoFormat(extensionOf(path))))
            throw Error::ofUsage("with several images " + option + " must be a folder, not \"" + path.string() + '"');
        m_plan.reads(path.has_filename() ? path : path.parent_path(), "the folder for results");
        m_inFolders.push_back(product);
        return;
    }
    if (product == Product::Result && !m_order.format.empty())
        throw Error::ofUsage("--format is for results in a folder. A single file's name gives its format");
    if (product == Product::Labels && extensionOf(path) == "mp4")
        throw Error::ofUsage("MP4 would alter the labels. Use .tif, .png or .mkv");
    m_plan.writesImage(path, product == Product::Result ? "the result" : "the " + option.substr(2));
}

bool OutputPlan::replaces(const Path& path) const {
    if (std::error_code ignored; path.empty() || !exists(path, ignored))
        return false;
    if (m_order.keepsExisting)
        throw Error("will not replace " + path.string() + ", since existing files are to be kept");
    return true;
}

Path OutputPlan::claim(Product product, const Path& input, const SavedPage& page, bool isStack, bool isFootage) {
    if (std::ranges::count(m_inFolders, product) == 0)
        return m_order.pathOf(product);
    const bool isResult = product == Product::Result;
    // Fewer bits must not cost a result the metadata that its source's depth would have kept.
    const bool needsTiff = isStack || product == Product::Labels ||
                           ((m_order.bits != SavedBits::AsResult || !isResult) &&
                            (page.metadata.pixelSize || !page.metadata.place.empty()));
    const std::string stem = input.stem().string() + (isResult                     ? ""
                                                      : product == Product::Labels ? "-labels"
                                                                                   : "-overlay");
    const std::string extension = '.' + (isResult && !m_order.format.empty() ? m_order.format
                                         : isFootage                         ? "mkv"
                                         : needsTiff                         ? "tif"
                                                                             : extensionFor(page.image.depth()));
    for (int& number = m_numbers[stem + extension];;) {
        Path path =
            m_order.pathOf(product) / (stem + (++number == 1 ? "" : '-' + std::to_string(number))).append(extension);
        if (m_plan.isFree(path)) {
            m_plan.writesImage(path);
            return path;
        }
    }
}

} // namespace umatscope
