#pragma once

#include "engine/ops/objects/Objects.h"
#include "gui/model/Document.h"

#include <ostream>

namespace umatscope {

// The table of objects as a file. docs/chain.md describes its columns.

void writeObjectHeading(std::ostream& out);
void writeObjectRows(std::ostream& out, const ObjectTable& objects, const Document& document);

} // namespace umatscope
