#pragma once

#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

/// One way to change a guess.
struct Correction {
    std::string title;
    /// Without their "// umat:".
    std::vector<std::string> lines;
};

/// What some arguments of a pass get, or what its range is.
struct ArgumentRow {
    std::string names;
    std::string text;
    /// The kernel cannot run before the user has answered.
    bool isQuestion = false;
    std::vector<Correction> corrections;
    /// The line from which the user can type another. Empty where no line would help.
    std::string line;
    bool isNumber = false;
};

std::vector<ArgumentRow> argumentRowsOf(const KernelPlan& plan, const BoundPass& pass);

/// The user's text with those lines for one pass of its plan. The other passes stay as they are.
std::string corrected(std::string text, const KernelPlan& plan, const BoundPass& pass,
                      const std::vector<std::string>& lines);

/// The corrections that may help a pass which leaves pixels unwritten or leaves its buffers, the likeliest first.
std::vector<Correction> suspectsOf(const BoundPass& pass);

/// Throws an Error that offers the lines, if an array has no values yet.
void requireWeights(const KernelPlan& plan);

} // namespace umatscope
