#pragma once

#include "engine/batch/ResultForm.h"
#include "engine/recipe/Recipe.h"

namespace umatscope {

/// The pictures that a run can save.
enum class Product : std::uint8_t { Result, Labels, Overlay };

/// What is to be done to a list of images. An empty path asks for nothing.
struct BatchOrder {
    ImageOpener open = nullptr;
    std::vector<Path> images;
    /// Those from which any of `images` come. The output is then a folder too.
    std::vector<Path> folders;
    Recipe recipe;
    /// The file that the recipe was read from, and the options that were given beside it.
    Path recipeFile;
    std::vector<std::string> recipeOverrides;

    Path output;
    Path labels;
    Path overlay;
    Path objects;
    Path values;
    Path savedRecipe;
    SavedBits bits = SavedBits::AsResult;
    /// The extension of results in a folder. Empty for the usual one.
    std::string format;
    bool keepsExisting = false;

    bool allPages = false;
    /// The most pages of one input to do, from the recipe's page on.
    std::optional<int> frames;
    /// Folders give their videos too, with all their frames.
    bool takesVideos = false;
    /// The method chooses once for all pages of a file.
    bool wholeStack = false;
    bool allDevices = false;
    int repeat = 1;
    bool verify = false;
    /// Notices may name options. The window, which has none, turns that off for its batches.
    bool namesOptions = true;

    const Path& pathOf(Product product) const {
        return product == Product::Result ? output : product == Product::Labels ? labels : overlay;
    }
    /// Those that are asked for.
    std::vector<Product> products() const;

    /// Adds a file, or the images of a folder.
    void addInput(const Path& path);
    /// Whether any input is a video or a camera. The tables then have more columns.
    bool hasFootage() const;
    /// Whether to go through the pages from that one on.
    bool goesThrough(const Document& first) const;
};

} // namespace umatscope
