#pragma once

#include "engine/api/include/umatscope/umatscope.h"
#include "engine/image/Channel.h"
#include "engine/recipe/Recipe.h"

namespace umatscope {

/// What a caller of the library has asked a chain to be.
struct ChainOrder {
    /// Reads the files that it names. Throws Error, with the cause.
    explicit ChainOrder(const UMatScopeChainOrder& given);

    /// See umatscopeOrderOf.
    UMatScopeChainOrder selfContained() const;

    /// Its chain measures, since any result can be asked for its objects.
    Recipe recipe;
    Path cacheFolder;
    ColourOrder colours = ColourOrder::Bgr;

private:
    std::string m_recipeText;
    std::string m_options;
};

/// It opens what the engine can decode by itself.
ImageSource openPlainFile(const Path& path);

} // namespace umatscope
