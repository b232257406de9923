#pragma once

#include "engine/chain/Storage.h"
#include "gui/cli/ChainOptions.h"

namespace umatscope {

/// The options of every command that can run a kernel.
struct EngineOptions {
    std::string device;
    Path cacheFolder;

    QList<Option> options();
    Storage storage() const;
};

/// The options that make a Recipe.
struct RecipeOptions : EngineOptions {
    Recipe recipe;
    Path recipeFile;

    /// All for a command that opens an image, with those of the chain that pass the filter.
    QList<Option> options(ParameterFilter filter = nullptr);
    Option asOpenCvOption();
    Option toleranceOption();
    /// Reads the files that the options name, and checks the options against each other.
    void complete(const Given& given, bool hasCapture);
    /// For an image or a capture.
    Document open(const Path& path) const;
};

} // namespace umatscope
