#pragma once

#include "engine/ops/objects/Objects.h"
#include "engine/recipe/Document.h"

#include <ostream>

namespace umatscope {

// The table of objects as a file. docs/objects.md describes its columns.

/// A table that has frames of a video among its rows `hasTimes`.
std::string objectHeading(const Chain& chain, bool hasTimes);
void writeObjectRows(std::ostream& out, const Table& objects, const Document& document, bool hasTimes);

} // namespace umatscope
