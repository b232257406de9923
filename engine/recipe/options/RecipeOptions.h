#pragma once

#include "engine/chain/Storage.h"
#include "engine/recipe/options/ChainOptions.h"

#include <set>

namespace umatscope {

/// The options of everything that can run a kernel.
struct EngineOptions {
    std::string device;
    Path cacheFolder;

    Options options();
    Storage storage() const;
};

/// How the files that options name are read. The application knows more formats and names than the library does.
struct FileReaders {
    ImageOpener openImage;
    std::string (*readKernel)(const Path& path);
};

/// The options that make a Recipe.
struct RecipeOptions : EngineOptions {
    explicit RecipeOptions(const FileReaders& given) : readers(given) {}

    /// All for a command that opens an image, with those of the chain that pass the filter.
    Options options(ParameterFilter filter = nullptr);
    Option asOpenCvOption();
    Option toleranceOption();
    /// Reads the files that the options name, and checks the options against each other. `given` has their long names.
    void complete(const std::set<std::string>& given, bool hasCapture);
    /// For an image or a capture.
    Document open(const Path& path) const;

    FileReaders readers;
    Recipe recipe;
    Path recipeFile;
    /// In place of that file.
    std::optional<Recipe> stored;
};

} // namespace umatscope
