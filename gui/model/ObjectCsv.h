#pragma once

#include "engine/ops/objects/Objects.h"
#include "gui/model/Document.h"

#include <ostream>

namespace umatscope {

// The table of objects as a file. docs/chain.md describes its columns.

inline constexpr std::string_view objectHeading =
    "file,page,id,area,x,y,left,top,width,height,mean,min,max,calibrated_area,unit\r\n";

void writeObjectRows(std::ostream& out, const ObjectTable& objects, const Document& document);

} // namespace umatscope
