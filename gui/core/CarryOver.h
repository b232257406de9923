#pragma once

#include "engine/recipe/Document.h"
#include "engine/recipe/Recipe.h"

#include <QStringList>
#include <map>

namespace umatscope {

/// Decides which values of a chain stay when another document opens.
class CarryOver {
public:
    /// Returns a sentence for each value that the user would not expect to be where it is.
    QStringList adapt(Recipe& recipe, const Document& from, const Document& to);

    /// A thresh in the middle of a range that one hot pixel has stretched would select only that pixel.
    void startWithinRobustRange(Recipe& recipe, const Source& source);

    /// Renews the values that stand in for defaults, if an edit has changed the range that the selection gets.
    void followRange(Recipe& recipe, const Recipe& before, const Source& source);
    /// Clears the values that only stand in for a default of the open file.
    void dropPinned(Values& options) const;

    /// Makes a recipe that was set on an image of another shape suit the open one. The values of its own depth are kept
    /// for that depth, and those of the open image's depth stay as they are in `present`.
    void translate(Recipe& recipe, const Shape& setFor, const StepInput& open, const Values& present);

private:
    /// Keeps the options that are in the samples' units for the depth `from`, and takes those of the new depth.
    void changeDepth(Values& options, Depth from, const StepInput& to);

    /// What the user has set for each depth that is not open.
    std::map<Depth, Values> m_byDepth;
    /// Defaults that were made values so that they hold for a whole stack.
    Values m_pinned;
};

} // namespace umatscope
