#pragma once

#include "engine/ops/objects/Objects.h"
#include "engine/recipe/Document.h"

#include <ostream>

namespace umatscope {

// The table of objects as a file. docs/chain.md describes its columns.

std::string objectHeading();
void writeObjectRows(std::ostream& out, const Table& objects, const Document& document);

} // namespace umatscope
