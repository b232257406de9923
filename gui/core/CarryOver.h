#pragma once

#include "engine/recipe/Document.h"
#include "engine/recipe/Recipe.h"

#include <QStringList>

namespace umatscope {

/// Decides which values of a chain stay when another document opens.
class CarryOver {
public:
    /// Returns a sentence for each value that the user would not expect to be where it is.
    QStringList adapt(Recipe& recipe, const Document& from, const Document& to);

    /// A thresh in the middle of a range that one hot pixel has stretched would select only that pixel.
    void startWithinRobustRange(Recipe& recipe, const Source& source);

private:
    /// Defaults that were made values so that they hold for a whole stack.
    Values m_pinned;
};

} // namespace umatscope
