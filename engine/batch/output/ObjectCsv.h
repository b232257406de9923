#pragma once

#include "engine/ops/objects/Objects.h"
#include "engine/recipe/Document.h"
#include <functional>

namespace umatscope {

// The table of objects as a file. docs/objects.md describes its columns.

/// A table that has frames of a video among its rows `hasTimes`.
std::string objectHeading(const Chain& chain, bool hasTimes);
/// Hands `write` the text in order, some rows at a time.
void writeObjectRows(const Table& objects, const Document& document, bool hasTimes,
                     const std::function<void(std::string)>& write);

} // namespace umatscope
