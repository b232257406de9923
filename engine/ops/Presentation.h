#pragma once

#include "engine/ops/Listing.h"
#include "engine/ops/Operation.h"

namespace umatscope {

/// How an operation is found, summarised, offered and exported. None of it has a say in what the operation computes.
struct Presentation {
    /// What ImageJ, OpenCV, scikit-image and everyday speech call it, with a space between each two words.
    std::string_view synonyms;

    // For a selection, `values` in these three hold those of the step that chose for it as well.
    /// One line, such as "binary at 107 (otsu)". Without it, the step is summarised as its option gives it.
    std::string (*summary)(const Values& values) = nullptr;
    /// A selection in about 16 letters, for its card. Without it, the summary serves.
    std::string (*brief)(const Values& values) = nullptr;
    /// Adds the OpenCV code that does the same. Without it there is none.
    void (*code)(Listing& code, const Values& values, const Content& input) = nullptr;

    // What the window can offer for a selection.
    /// One comparison with thresh decides each sample.
    bool selectsByThresh = false;
    /// How many histograms its controls stand on. They are those of its input, or of what `plotted` makes of that for
    /// each number from 0, which is the value of its only parameter.
    int plots = 0;
    const Operation* plotted = nullptr;
    /// Values that select what looks like a pixel of that colour.
    Values (*pick)(std::span<const double> colour) = nullptr;
    /// Values that show what it can do on such an image.
    Values (*suggest)(const StepInput& input) = nullptr;
};

inline std::shared_ptr<const Presentation> presented(const Presentation& presentation) {
    return std::make_shared<const Presentation>(presentation);
}

/// For an operation of the table, which all have one.
inline const Presentation& presentationOf(const Operation& operation) {
    return *operation.presentation;
}

} // namespace umatscope
