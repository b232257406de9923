#pragma once

#include "gui/program/live/WriteBack.h"

namespace umatscope {

/// The models of a watch's live side. For a record they stay empty.
struct LiveProgram {
    explicit LiveProgram(Inspection& inspection) : calls(inspection) {}

    LiveCalls calls;
    LiveValues values{calls};
    WriteBack writeBack{values};
};

} // namespace umatscope
