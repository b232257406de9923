#pragma once

#include "engine/chain/Report.h"
#include "gui/model/Document.h"
#include "gui/model/code/Listing.h"

namespace umatscope {

/// A program that gives with OpenCV what the run gave for the document. It takes an input and an output path, and
/// holds none of the user's text. Throws Error, naming the step, if OpenCV cannot express one.
std::string chainCode(const Report& report, const Document& document, Language language);

} // namespace umatscope
