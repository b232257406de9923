#pragma once

#include "engine/chain/Report.h"
#include "engine/ops/Listing.h"
#include "engine/recipe/Document.h"

namespace umatscope {

/// A program that gives with OpenCV what the run gave for the document. It takes an input and an output path, and
/// holds none of the user's text. Throws Error, naming the step, if OpenCV cannot express one.
std::string chainCode(const Report& report, const Document& document, Language language);

} // namespace umatscope
