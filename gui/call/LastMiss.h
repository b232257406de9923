#pragma once

#include "gui/core/history/History.h"
#include "gui/look/FactList.h"

namespace umatscope {

/// Keeps the latest compile or disk hit in sight during the memory hits that follow it.
class LastMiss : public FactList {
public:
    /// A second row has the reason.
    enum class Form : bool { OneRow, TwoRows };

    LastMiss(const QString& name, const History& history, Form form = Form::TwoRows);
};

} // namespace umatscope
