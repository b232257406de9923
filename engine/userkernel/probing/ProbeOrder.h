#pragma once

#include "engine/trace/Launch.h"

namespace umatscope {

/// What to look at inside a kernel: one expression in all work-items, or without a line everything in one work-item.
struct ProbeOrder {
    int line = 0;
    std::string expression;
    NdRange::Sizes item{};

    bool isOfOneItem() const { return line == 0; }
    static void fields(auto& self, auto& archive) { archive(self.line, self.expression, self.item); }
};

/// What one work-item did on one line.
struct LineNote {
    int line = 0;
    bool hasRun = false;
    /// Such as "3 rounds   j = -1, 0, 1".
    std::string text;

    /// In sentences: what went wrong there.
    std::string mistake;

    static void fields(auto& self, auto& archive) { archive(self.line, self.hasRun, self.text, self.mistake); }
};

struct ProbeAnswer {
    /// Floats for `size` work-items, with `lanes` for each.
    std::string values;
    WorkSize size;
    std::size_t lanes = 1;
    std::vector<LineNote> notes;
    /// In sentences: what could not be probed, by line.
    std::vector<std::string> leftOut;

    static void fields(auto& self, auto& archive) {
        archive(self.values, self.size, self.lanes, self.notes, self.leftOut);
    }
};

} // namespace umatscope
