#pragma once

#include "engine/watch/findings/Findings.h"

namespace umatscope {

/// Such as "29 of 400 samples differ, by up to 3".
std::string differenceText(std::uint64_t samples, std::uint64_t differing, double largest);

/// Gives each edit of the trials to the findings that it mends, or to a new finding if it mends none.
void addTriedEdits(std::vector<Finding>& findings, const Summary& summary, const Frames& frames);

/// Words the remedy of each finding, once they are in their order. One that it has already is marked as untried.
void wordRemedies(std::vector<Finding>& findings, const Summary& summary);

} // namespace umatscope
